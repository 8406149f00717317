#include "cli/file_flags.hpp"

#include "analysis/report/csv.hpp"
#include "traces/output_file.hpp"

namespace gcsim::cli {

std::vector<Option> FileFlags::with(std::vector<Option> options) {
  options.insert(options.end(), {{"--html", &html_,
                                  "Also write a page of charts, which works offline", Role::output},
                                 {"--csv", &csv_, "Also write the results as CSV", Role::output}});
  return options;
}

void FileFlags::check() const {
  if (!html_.empty()) check_writable(html_);
  if (!csv_.empty()) check_writable(csv_);
}

void FileFlags::write(std::span<const Result> rows,
                      const std::function<std::string()>& page) const {
  if (!csv_.empty()) write_file(csv_, to_csv(rows));
  if (!html_.empty()) write_file(html_, page());
}

}  // namespace gcsim::cli
