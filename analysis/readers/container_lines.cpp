#include "analysis/readers/container_lines.hpp"

#include "analysis/readers/words.hpp"
#include "traces/json_file.hpp"

namespace gcsim::readers {
namespace {

std::string_view first_field(std::string_view line) { return take_until(line, ' '); }

// "2025-01-01T00:00:01.5Z ". The JVM's own date ends in a colon, and stays.
bool skip_container_time(std::string_view& line) {
  if (line.size() < 20 || line[4] != '-' || line[10] != 'T') return false;
  const std::string_view time = first_field(line);
  if (time.find_first_not_of("0123456789-+:.,TZ") < time.size() || time.ends_with(':')) {
    return false;
  }
  take_until(line, ' ');
  return true;
}

// "web-1  | " of Compose and Swarm.
std::string_view take_service(std::string_view& line) {
  const auto in_name = [](char c) { return is_letter(c) || is_digit(c) || has("_-.@", c); };
  const std::string_view name(line.begin(), std::ranges::find_if_not(line, in_name));
  const std::size_t bar = line.find_first_not_of(' ', name.size());
  if (name.empty() || bar == name.size() || bar >= line.size()) return "";
  if (first_field(line.substr(bar)) != "|") return "";
  line.remove_prefix(std::min(bar + 2, line.size()));
  return name;
}

// "[pod/web-5d/app] " of kubectl logs --prefix.
std::string_view take_pod(std::string_view& line) {
  return line.starts_with("[pod/") ? take_until(line, ' ') : "";
}

// "Jan  1 00:00:01 host java[7]: ", with the time in any of journalctl's forms.
std::string_view take_process(std::string_view& line) {
  constexpr std::size_t max_header = 160;
  if (line.starts_with('[') && has(line.substr(0, 40), "][")) return "";  // the JVM's
  const std::string_view header = line.substr(0, std::min(line.find(": "), line.size() - 1));
  if (header.size() > max_header || line[header.size()] != ':') return "";
  const std::string_view process = last_word(header);
  std::string_view time = header.substr(0, header.size() - process.size());
  if (!time.ends_with(' ')) return "";
  time.remove_suffix(1);
  const std::string_view host = last_word(time);
  time.remove_suffix(host.size());
  std::string_view pid = process;
  const bool has_pid = skip_past(pid, "[") && !process.starts_with('[') && decimal(pid, "]");
  const bool is_classic = time.size() == 16 && time[3] == ' ' && time[9] == ':' && time[12] == ':';
  const bool is_time = time.find('[', 1) > time.size() && std::ranges::any_of(time, is_digit);
  if (host.empty() || !(is_classic || (has_pid && is_time))) return "";
  line.remove_prefix(std::min(header.size() + 2, line.size()));
  return {host.begin(), process.end()};
}

std::string_view text_at(const Json& record, const char* key) {
  const auto found = record.find(key);
  if (found == record.end() || !found->is_string()) return "";
  return found->get_ref<const std::string&>();
}

}  // namespace

std::string_view ContainerLines::unwrap(std::string_view line) {
  source_.clear();
  bool has_time = false;
  while (!line.empty()) {
    if (skip_label(line)) continue;
    if (!skip_container_time(line)) break;
    has_time = true;
  }
  if (line.starts_with('{')) return unwrap_json(line).value_or(line);
  if (!has_time || !(line.starts_with("stdout ") || line.starts_with("stderr "))) return line;
  // Kubernetes' own files: "stdout F text", or P for a part of a line.
  const std::string_view stream = take_until(line, ' ');
  const bool is_partial = take_until(line, ' ').starts_with('P');
  return join(stream, line, is_partial);
}

std::optional<std::string_view> ContainerLines::take_partial() {
  if (partial_.empty()) return std::nullopt;
  auto first = partial_.extract(partial_.begin());
  source_ = first.key().substr(0, first.key().find('\n'));
  whole_ = std::move(first.mapped());
  return whole_;
}

bool ContainerLines::skip_label(std::string_view& line) {
  for (const auto take : {take_pod, take_service, take_process}) {
    const std::string_view label = take(line);
    source_ += label;
    if (!label.empty()) return true;
  }
  return false;
}

// Docker's json-file, journalctl -o json, and what log shippers make of them.
std::optional<std::string_view> ContainerLines::unwrap_json(std::string_view line) {
  for (const char* key : {"log", "MESSAGE", "message", "textPayload"}) {
    if (!has(line, fmt::format("\"{}\"", key))) continue;
    const Json record = Json::parse(line, nullptr, false);
    const std::string_view text = text_at(record, key);
    if (text.empty()) continue;
    for (const char* name : {"_HOSTNAME", "_PID", "CONTAINER_ID", "container_id"}) {
      source_ += text_at(record, name);
    }
    // Docker ends a whole line with its line feed. Shippers drop that, and add keys of their own.
    const bool is_dockers = record.size() == record.count("log") + record.count("stream") +
                                                 record.count("time") + record.count("attrs");
    const bool is_partial = (is_dockers && !text.ends_with('\n')) ||
                            text_at(record, "CONTAINER_PARTIAL_MESSAGE") == "true" ||
                            text_at(record, "logtag") == "P" || text_at(record, "_p") == "P";
    return join(text_at(record, "stream"), text, is_partial);
  }
  return std::nullopt;
}

std::string_view ContainerLines::join(std::string_view stream, std::string_view text,
                                      bool is_partial) {
  constexpr std::size_t max_line = 1 << 20, max_streams = 64;
  const auto line = partial_.try_emplace(fmt::format("{}\n{}", source_, stream)).first;
  line->second += text;
  if (is_partial && line->second.size() < max_line && partial_.size() < max_streams) return "";
  whole_ = std::move(partial_.extract(line).mapped());
  return whole_;
}

}  // namespace gcsim::readers
