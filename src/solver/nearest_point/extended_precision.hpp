// The extended-precision types that are used when double precision is insufficient.
#pragma once

#include <boost/multiprecision/mpfr.hpp>

namespace percert::inline solver_module {

template <unsigned Digits>
using MpfrFloat = boost::multiprecision::number<
    boost::multiprecision::mpfr_float_backend<Digits, boost::multiprecision::allocate_stack>,
    boost::multiprecision::et_off>;

/// Just under 192 and 1,024 bits: MPFR is fastest just below a multiple of the limb size.
using Float56 = MpfrFloat<56>;
using Float300 = MpfrFloat<300>;

}  // namespace percert::inline solver_module
