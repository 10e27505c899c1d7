#include <array>

#include "table/formats.hpp"

namespace icc {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  std::string_view name;
  size_t offset = 0;
};

constexpr std::array foreign{Signature{"PK\x03\x04", "a zip archive, or a workbook such as .xlsx or .ods"},
                             Signature{"\xd0\xcf\x11\xe0", "an Excel workbook (.xls)"},
                             Signature{"\xfd\x37zXZ", "compressed with xz"},
                             Signature{"7z\xbc\xaf", "a 7-Zip archive"},
                             Signature{"Rar!\x1a", "a RAR archive"},
                             Signature{"ustar\0"sv, "a tar archive", 257},
                             Signature{"ustar  \0"sv, "a tar archive", 257},
                             Signature{"SQLite format 3", "an SQLite database"},
                             Signature{"DUCK@", "a DuckDB database", 8},
                             Signature{"\x89HDF", "an HDF5 file"},
                             Signature{"\x93NUMPY", "a NumPy array"},
                             Signature{"\x80\x02", "a pickle"},
                             Signature{"\x80\x03", "a pickle"},
                             Signature{"\x80\x04", "a pickle"},
                             Signature{"\x80\x05", "a pickle"},
                             Signature{"<stata_dta>", "a Stata file"},
                             Signature{"\x02\x01\0"sv, "a Stata file", 1},
                             Signature{"$FL2", "an SPSS file"},
                             Signature{"$FL3", "an SPSS file"},
                             Signature{"\xc2\xea\x81\x60", "a SAS file", 12},
                             Signature{"HEADER RECORD*******", "a SAS transport file"},
                             Signature{"X\n\0\0"sv, "an R object (.rds)"},
                             Signature{"RDX2\n", "an R workspace (.RData)"},
                             Signature{"RDX3\n", "an R workspace (.RData)"},
                             Signature{"MATLAB 5", "a MATLAB file"},
                             Signature{"ORC\n", "an ORC file"},
                             Signature{"ORC\x11", "an ORC file"},
                             Signature{"Obj\x01", "an Avro file"},
                             Signature{"%PDF-", "a PDF document"},
                             Signature{"\x89PNG", "an image"},
                             Signature{"\xff\xd8\xff", "an image"},
                             Signature{"{\"", "JSON"},
                             Signature{"{\n", "JSON"},
                             Signature{"[{", "JSON"},
                             Signature{"[\n", "JSON"},
                             Signature{"<?xml", "XML"},
                             Signature{"<!DOCTYPE", "a web page"},
                             Signature{"<!doctype", "a web page"},
                             Signature{"<html", "a web page"},
                             Signature{"<table", "a web page"},
                             Signature{"@relation", "an ARFF file"},
                             Signature{"@RELATION", "an ARFF file"},
                             Signature{"version https://git-lfs", "a Git LFS pointer, without its data"}};

}  // namespace

Format format_of(std::string_view start, const TableFile& file) {
  if (start.starts_with("PAR1\x15")) return Format::parquet;
  if (start.starts_with("ARROW1\0"sv) || start.starts_with("FEA1\0"sv)) return Format::feather;
  if (start.starts_with("\xff\xff\xff\xff")) return Format::arrow_stream;
  for (const auto& [bytes, name, offset] : foreign) {
    if (start.substr(std::min(offset, start.size())).starts_with(bytes))
      throw InputError(std::format("{} is {}, which icc does not read", file.path.string(), name),
                       "save the table as CSV or Parquet");
  }
  if (file.encoding.empty() && (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff"))) {
    const int bits = start.starts_with("\xff\xfe\0\0"sv) ? 32 : 16;
    throw InputError(std::format("{} is UTF-{} text", file.path.string(), bits),
                     std::format("say --encoding utf-{}", bits));
  }
  return Format::text;
}

}  // namespace icc
