from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[2] / "notebooks"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_stored_clean_and_runs(path, cli_env, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    client = NotebookClient(notebook, timeout=600, startup_timeout=300, resources={"metadata": {"path": FOLDER}})
    client.execute(env={**cli_env, "IPYTHONDIR": str(tmp_path)})
    assert sum(bool(cell.outputs) for cell in code) >= len(code) / 2
    assert not [output.text for cell in code for output in cell.outputs if "Warning" in output.get("text", "")]
