from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples" / "tour.ipynb"


def test_tour_notebook_runs_and_displays_results(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)

    (tmp_path / "data").symlink_to(NOTEBOOK.parent / "data")
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in cells for output in cell.outputs]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    output_text = str(outputs)
    assert output_text.count("image/svg+xml") >= 3
    for expected_text in (
        "Separable",
        "Not separable",
        "'cycled'",
        "0 of 150 decisions",
        "ccepted",
    ):
        assert expected_text in output_text
