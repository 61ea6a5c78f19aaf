# shellcheck shell=bash
# What `./dev test --agents` needs beyond the other tests. Sourced by ./dev.

agent_packages=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3)
agents_folder=${XDG_CACHE_HOME:-$HOME/.cache}/easel/agents

# The two take some 700 MB, so they stay out of package.json and out of the checkout.
install_agents() {
  mkdir -p "$agents_folder"
  npm install --prefix "$agents_folder" --save-exact --ignore-scripts --no-audit --no-fund \
    "${agent_packages[@]}" >&2
  export EASEL_AGENT_PACKAGES=$agents_folder/node_modules
}

# Runs a command where loopback is the only network, if this system lets users make namespaces.
on_loopback_only() {
  if ! unshare --map-root-user --net true 2>/dev/null; then
    echo "dev: no network namespace can be made here, so the agent CLIs can reach the network." >&2
    "$@"
    return
  fi
  # It takes root to bring loopback up. The second unshare returns to the caller's own ids.
  PATH=$PATH:/usr/sbin unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
    unshare --map-user="$(id -u)" --map-group="$(id -g)" "$@"
}
