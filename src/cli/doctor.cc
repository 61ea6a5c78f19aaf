#include <unistd.h>
#include <filesystem>
#include <iostream>

#include "base/net/waiting.h"
#include "cli/commands.h"
#include "runtime/host/program.h"
#include "supervisor/cluster/bus.h"
#include "supervisor/definitions/store_setup.h"
#include "supervisor/store/fault.h"
#include "supervisor/store/sqlite_database.h"
#include "supervisor/telegram/bot.h"

namespace easel {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t free_bytes_min = 100 * limits::mib;

class Doctor {
 public:
  explicit Doctor(DataFolder folder) : folder_(std::move(folder)) {}

  Result<> examine() {
    check_data_folder();
    const Result<Config> config = load_config(folder_.config());
    if (config) {
      fine("config", fs::exists(folder_.config()) ? folder_.config().string()
                                                  : "no easel.toml, so the defaults apply");
      if (config->cluster.is_on()) check_cluster(*config);
      check_paths(config->host);
      check_agent(config->host, "claude", config->host.claude, "@anthropic-ai/claude-code");
      check_agent(config->host, "codex", config->host.codex, "@openai/codex");
      check_bot(config->telegram, config->host.http);
    } else {
      fault("config", config.error().message,
            "Correct that, and run this again for the other checks.");
    }
    if (faults_ == 0) return {};
    return fail("{} failed.", count_of(faults_, "check"));
  }

 private:
  static void say(const char* verdict, std::string_view subject, std::string_view text,
                  std::string_view fix = "") {
    std::cout << fmt::format("{:<5} {}: {}\n", verdict, subject, text);
    if (!fix.empty()) std::cout << fmt::format("      {}\n", fix);
  }

  static void fine(std::string_view subject, std::string_view text) { say("ok", subject, text); }

  void fault(std::string_view subject, std::string_view text, std::string_view fix) {
    ++faults_;
    say("FAIL", subject, text, fix);
  }

  void check_data_folder() {
    constexpr const char* subject = "data folder";
    const Path& path = folder_.path;
    Path existing = path;
    while (access(existing.c_str(), F_OK) != 0) existing = existing.parent_path();
    if (!fs::is_directory(existing) || access(existing.c_str(), W_OK) != 0) {
      return fault(subject,
                   fmt::format("{} is not a folder that this user can write to", existing.string()),
                   "Change its owner, or choose another with --data.");
    }
    if (fs::space(existing).available < free_bytes_min)
      return fault(subject, "its disk is nearly full",
                   "Free some space, or lower limits.history_mb.");

    // A node has no store of its own, and may have its key from the environment.
    if (!fs::exists(folder_.store()) && !fs::exists(folder_.key_file()) && !folder_.is_served())
      return fine(subject, fmt::format("{} is set up at the first start", path.string()));
    if (const Result<std::string> key = folder_.secret_key(false); !key)
      return fault(subject, key.error().message, "Without the key, the store cannot be opened.");
    if (const std::string damage = damage_to_store(); !damage.empty()) {
      return fault(subject, fmt::format("{} is damaged. {}", folder_.store().string(), damage),
                   "Put a backup in its place.");
    }

    for (const Path& file : {folder_.admin_token(), folder_.key_file(), folder_.store()}) {
      if (!fs::exists(file) || (fs::status(file).permissions() &
                                (fs::perms::group_all | fs::perms::others_all)) == fs::perms::none)
        continue;
      return fault(subject, fmt::format("other users have access to {}", file.string()),
                   "Run: chmod 600 " + file.string());
    }
    fine(subject, path.string() + (folder_.is_served() ? ", with a server running" : ""));
  }

  std::string damage_to_store() const {
    if (folder_.is_served() || !fs::exists(folder_.store())) return "";
    const Result<std::string> verdict = guarded([this]() -> Result<std::string> {
      return open_sqlite_store(folder_.store())
          ->query("PRAGMA quick_check(1)")
          .at(0)
          .text("quick_check");
    });
    if (!verdict) return verdict.error().message;
    return *verdict == "ok" ? "" : *verdict;
  }

  void check_cluster(const Config& config) {
    if (const auto store = open_cluster_store(folder_, config); store) {
      fine("PostgreSQL", "it holds the cluster's store");
    } else if (store.error().code == ErrorCode::not_found) {
      fine("PostgreSQL", "the store is set up at the first start");
    } else {
      fault("PostgreSQL", store.error().message, "No node can start until that is put right.");
    }
    if (const Result<> reached = check_nats(config.cluster); reached) {
      fine("NATS", "it has JetStream");
    } else {
      fault("NATS", reached.error().message, "Check the address, and start it with --jetstream.");
    }
    if (!config.cluster.nats.contains('@')) {
      say("note", "NATS", "cluster.nats has no credentials",
          "An agent's draft can connect too, and reach production's events. Give NATS a password.");
    }
  }

  void check_paths(const HostSettings& host) {
    const auto check = [this](const char* key, const std::string& path) {
      if (!fs::is_directory(path))
        fault(key, path + " is not a folder", "Make it, or change the key in easel.toml.");
    };
    check("agents.workroot", host.workroot);
    for (const std::string& path : host.kb_folders) check("kb.folders", path);
  }

  void check_agent(const HostSettings& host, const char* name, const std::string& program,
                   const char* package) {
    const Result<ProgramEnd> end = run_to_end(
        loop_,
        run_program(
            loop_,
            {{program, "--version"}, host.environment, "", "", limits::agent_check_wait_max}));
    if (end && end->succeeded())
      return fine(name, shorten(split_once(trim(end->output), '\n').first, 100));
    const std::string fix = fmt::format(
        "For {0} blocks, run `npm install -g {1}` and log in, or give its path as "
        "agents.{0} in easel.toml.",
        name, package);
    if (!end && end.error().code == ErrorCode::not_found)
      return say("note", name, end.error().message, fix);
    fault(name,
          end ? end->failure(program, end->error_output).error().message : end.error().message,
          fix);
  }

  void check_bot(const TelegramSettings& settings, const HttpSettings& http) {
    constexpr const char* subject = "Telegram";
    TelegramBot bot(loop_, settings, http);
    if (!bot.is_set_up())
      return say(
          "note", subject, "no bot is set up",
          "For tg blocks and cards, get a token from @BotFather, and give telegram.token and "
          "telegram.chat_id in easel.toml.");

    const auto call = [&](const char* method, Json arguments = Json::object()) {
      return run_to_end(loop_, bot.call(method, std::move(arguments)));
    };
    const Result<Json> self = call("getMe");
    if (!self)
      return fault(subject, self.error().message,
                   "Check telegram.api_url, and that telegram.token is what @BotFather gave.");
    if (const Result<Json> chat = call("getChat", {{"chat_id", settings.chat_id}});
        !chat && chat.error().code == ErrorCode::invalid) {
      return fault(subject, chat.error().message,
                   "Check telegram.chat_id, and send the bot a message from that chat.");
    }

    // getChat still answers for a group that has moved. sendChatAction reports the move, and shows
    // next to nothing in the chat.
    if (settings.chat_id < 0)
      std::ignore = call("sendChatAction", {{"chat_id", settings.chat_id}, {"action", "typing"}});
    if (bot.settings().chat_id != settings.chat_id) {
      return fault(subject, "the group has become a supergroup",
                   fmt::format("Set telegram.chat_id to {}.", bot.settings().chat_id));
    }

    if (!text_member(call("getWebhookInfo").value_or(Json()), "url").empty()) {
      return fault(subject, "the bot has a webhook, so it cannot be polled",
                   "Call the Bot API's deleteWebhook, or use another bot.");
    }
    if (settings.allowed_users.empty())
      return fault(subject, "nobody in that group may answer a card",
                   "List the users' ids as telegram.allowed_users.");
    fine(subject, "@" + text_member(*self, "username"));
  }

  DataFolder folder_;
  EventLoop loop_;
  std::size_t faults_ = 0;
};

}  // namespace

Result<> run_doctor(const DataFolder& folder) { return Doctor(folder).examine(); }

}  // namespace easel
