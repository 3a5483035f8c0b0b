import pytest

from bookcheck import packages


@pytest.mark.parametrize("pin", ["pytest==0.1 ; os_name == 'posix'", "  - PyTest=0.1"])
def test_no_site_is_built_from_an_environment_behind_its_pins(book, recorded, pin):
    recorded("1")
    book.write("pins.txt", f"not-installed==1.0\n{pin}\n")
    book.configure('pins = ["pins.txt"]')
    said = book.fails("build")
    assert said.startswith(f"pins.txt:2: pytest {pytest.__version__} is installed")


def test_conda_and_python_may_each_have_a_package_of_one_name(tmp_path, monkeypatch):
    installed = {"graphviz": "14.1.2"}, {"graphviz": "0.21"}
    monkeypatch.setattr(packages, "installed_versions", lambda: installed)
    pins = tmp_path / "pins"
    pins.write_text("- graphviz=14.1\ngraphviz==0.21\n")
    assert not list(packages.unmet_pins(pins))
    pins.write_text("- graphviz=0.21\ngraphviz==14.1.2\n")
    assert [problem.line for problem in packages.unmet_pins(pins)] == [1, 2]
