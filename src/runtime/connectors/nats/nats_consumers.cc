#include "runtime/connectors/nats/nats_consumers.h"

#include "base/crypto.h"
#include "runtime/connectors/nats/nats_subjects.h"

namespace easel {
namespace {

using std::chrono::nanoseconds;

constexpr const char* own_description = "A trigger of Easel reads this.";

// `info` is a consumer as CONSUMER.INFO gives it.
const std::string& filter_of(const Json& info) {
  return text_member(info.at("config"), "filter_subject");
}

// The subjects, without those that another one covers.
std::vector<std::string> distinct_filters(const std::vector<std::string>& subjects) {
  std::vector<std::string> filters;
  for (const std::string& subject : subjects) {
    const auto covers_it = [&](const std::string& other) {
      return nats_subjects::covers(other, subject);
    };
    if (std::ranges::any_of(filters, covers_it)) continue;
    std::erase_if(filters,
                  [&](const std::string& other) { return nats_subjects::covers(subject, other); });
    filters.push_back(subject);
  }
  return filters;
}

Result<> check_usable(const Json& info) {
  const Json& config = info.at("config");
  const auto refuse = [&](std::string_view problem) {
    return invalid("the NATS consumer {} {}. Give the trigger another consumerGroup.",
                   text_member(info, "name"), problem);
  };
  if (config.contains("deliver_subject")) return refuse("is a push consumer, and triggers pull");
  if (flag_member(config, "headers_only")) return refuse("delivers only headers");
  if (text_member(config, "ack_policy") != "explicit")
    return refuse("does not take explicit acknowledgements");
  return {};
}

NatsConsumer to_consumer(const Json& info) {
  const Json& config = info.at("config");
  NatsConsumer consumer{text_member(info, "name"), filter_of(info)};
  if (const std::int64_t batch = integer_member(config, "max_batch"); batch > 0)
    consumer.batch_max = batch;
  if (const nanoseconds wait(integer_member(config, "max_expires")); wait > nanoseconds())
    consumer.wait_max = std::chrono::floor<Milliseconds>(wait);
  return consumer;
}

class Preparation {
 public:
  Preparation(NatsClient& client, const QueueSource& source, Json stream)
      : client_(client), source_(source), stream_(std::move(stream)) {}

  Result<NatsConsumers> run() {
    const std::vector<Json> existing = TRY(find_existing());
    std::vector<std::string> missing = wanted_filters(existing);
    for (const Json& info : existing) {
      const bool is_wanted = std::erase(missing, filter_of(info)) > 0;
      if (is_wanted) kept_.push_back(TRY(with_claim_idle(info)));
      if (!is_wanted) outdated_.push_back(info);
    }

    // A lone consumer takes another filter in place, and so keeps its position and its settings.
    // On a work queue that position would skip what has waited for the new subject.
    std::optional<std::string> new_filter;
    if (existing.size() == 1 && !outdated_.empty() && outdated_[0].at("name") == source_.group &&
        !(is_work_queue() && is_own(outdated_[0]))) {
      new_filter = missing.front();
      missing.erase(missing.begin());
    }
    // A work queue refuses consumers that overlap, and keeps each message until one has taken it.
    // Elsewhere the old ones go last, so that a crash in between loses no position.
    if (is_work_queue()) TRY(replace_outdated(new_filter));
    for (const std::string& filter : missing) {
      const bool is_first = existing.empty() && kept_.empty();
      kept_.push_back(TRY(save(new_config(is_first ? source_.group : name_for(filter), filter))));
    }
    if (!is_work_queue()) TRY(replace_outdated(new_filter));

    std::ranges::sort(kept_, {}, [](const Json& info) {
      return parse_precise_iso(text_member(info, "created"));
    });
    NatsConsumers consumers;
    std::ranges::transform(kept_, std::back_inserter(consumers), to_consumer);
    return consumers;
  }

 private:
  bool is_work_queue() const { return stream_.at("config").at("retention") == "workqueue"; }

  bool is_own(const Json& info) const {
    return source_.is_own_group || text_member(info.at("config"), "description") == own_description;
  }

  std::string name_for(const std::string& filter) const {
    return fmt::format("{}_{}", source_.group, sha256_hex(filter).substr(0, 8));
  }

  std::string address_of(const std::string& name) const { return source_.stream + "." + name; }

  Result<std::vector<Json>> find_existing() {
    std::vector<Json> found;
    for (std::int64_t offset = 0, total = 1; offset < total;) {
      const Json page = TRY(client_.call("CONSUMER.NAMES." + source_.stream, {{"offset", offset}}));
      const Json& names = member(page, "consumers");
      for (const Json& entry : names) {
        const std::string name = plain_text(entry);
        if (!name.starts_with(source_.group)) continue;
        Json info = TRY(client_.call("CONSUMER.INFO." + address_of(name)));
        if (name != source_.group && name != name_for(filter_of(info))) continue;
        TRY(check_usable(info));
        found.push_back(std::move(info));
      }
      total = names.empty() ? 0 : integer_member(page, "total");
      offset += std::ssize(names);
    }
    return found;
  }

  std::vector<std::string> wanted_filters(const std::vector<Json>& existing) const {
    if (!source_.subjects.empty()) return distinct_filters(source_.subjects);
    for (const Json& info : existing) {
      if (!is_own(info)) return {filter_of(info)};
    }
    return {""};
  }

  Json claim_idle_applied(const Json& info) const {
    Json config = info.at("config");
    if (source_.is_claim_idle_given || is_own(info))
      config["ack_wait"] = nanoseconds(source_.claim_idle).count();
    return config;
  }

  Result<Json> with_claim_idle(const Json& info) {
    Json config = claim_idle_applied(info);
    return config == info.at("config") ? info : save(std::move(config));
  }

  Result<> replace_outdated(const std::optional<std::string>& new_filter) {
    if (new_filter) {
      Json config = claim_idle_applied(outdated_.front());
      config["filter_subject"] = *new_filter;
      // Without Easel's description, this filter would later pass for another program's, and be
      // kept.
      if (!config.contains("description")) config["description"] = own_description;
      kept_.push_back(TRY(save(std::move(config))));
      return {};
    }
    for (const Json& info : outdated_) {
      if (is_own(info))
        TRY(client_.call("CONSUMER.DELETE." + address_of(text_member(info, "name"))));
    }
    return {};
  }

  // The first message that the outdated consumers still owe the filter. Nothing if none had it.
  std::optional<std::int64_t> inherited_start(const std::string& filter) const {
    std::optional<std::int64_t> start;
    for (const Json& info : outdated_) {
      if (!nats_subjects::overlap(filter_of(info), filter)) continue;
      std::int64_t done = integer_member(stream_.at("state"), "last_seq");
      if (integer_member(info, "num_pending") > 0)
        done = integer_member(info.at("delivered"), "stream_seq");
      if (integer_member(info, "num_ack_pending") > 0)
        done = integer_member(info.at("ack_floor"), "stream_seq");
      start = std::min(start.value_or(done + 1), done + 1);
    }
    return start;
  }

  Json new_config(const std::string& name, const std::string& filter) const {
    const bool takes_all = source_.starts_at_beginning || is_work_queue();
    Json config = {{"durable_name", name},
                   {"description", own_description},
                   {"filter_subject", filter},
                   {"ack_policy", "explicit"},
                   {"deliver_policy", takes_all ? "all" : "new"},
                   {"ack_wait", nanoseconds(source_.claim_idle).count()},
                   {"max_ack_pending", -1}};
    if (const auto start = inherited_start(filter); start && !is_work_queue())
      merge_members(config, {{"deliver_policy", "by_start_sequence"}, {"opt_start_seq", *start}});
    return config;
  }

  Result<Json> save(Json config) {
    const std::string address = address_of(text_member(config, "durable_name"));
    return client_.call("CONSUMER.DURABLE.CREATE." + address,
                        {{"stream_name", source_.stream}, {"config", std::move(config)}});
  }

  NatsClient& client_;
  const QueueSource& source_;
  Json stream_;
  std::vector<Json> kept_;
  std::vector<Json> outdated_;
};

}  // namespace

Result<Json> describe_stream(NatsClient& client, const QueueSource& source) {
  Result<Json> info = client.call("STREAM.INFO." + source.stream);
  if (info || info.error().code != ErrorCode::not_found) return info;
  return fail(ErrorCode::not_found, "the JetStream stream {} does not exist", source.stream);
}

Result<NatsConsumers> prepare_consumers(NatsClient& client, const QueueSource& source) {
  return Preparation(client, source, TRY(describe_stream(client, source))).run();
}

}  // namespace easel
