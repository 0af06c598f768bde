percert_add_module(
  LINKS formats
  HEADERS report/epoch_curve.hpp report/trace.hpp report/explain.hpp report/network_plot.hpp report/run_record.hpp
   )
