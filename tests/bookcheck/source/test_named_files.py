import pytest

from bookcheck.source.named_files import files_read


def test_files_that_are_read_are_found_and_those_written_are_not(book):
    for name in ("a.csv", "data/b.parquet", "draws.nc", "other.csv"):
        book.write(f"chapters/{name}", "")
    page = book.page(
        'read("a.csv"), read(Path("data") / "b.parquet"), read("absent.csv")',
        'idata.to_netcdf("draws.nc")\nread("draws.nc")',
    )
    assert files_read(page) == ["a.csv", "data/b.parquet"]


@pytest.mark.parametrize(
    ("code", "is_read"),
    [
        ('pd.read_spss("x.sav")["y"].to_numpy()', True),
        ('pd.to_numeric(pd.read_spss("x.sav")["y"])', True),
        ('pd.read_spss("x.sav").to_csv("y.csv")', True),
        ('%time x = read("x.sav")', True),
        ('%%time\n!ls\nread("x.sav")', True),
        ("cd ..", False),
        ('# read("x.sav")\npass', False),
        ('write_sav(\n    table,\n    dst_path="x.sav",\n)', False),
        ('(Path(".") / "x.sav").write_bytes(b"")', False),
        ('open("x.sav", "wb")', False),
    ],
)
def test_the_syntax_tells_reading_from_writing(book, code, is_read):
    book.write("chapters/x.sav", "")
    assert files_read(book.page(code)) == ["x.sav"] * is_read
