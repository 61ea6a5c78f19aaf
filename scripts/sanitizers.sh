# shellcheck shell=bash
# Runs tests and fuzzers under the sanitizers. Sourced by ./dev.

fuzz_input_seconds_max=10
fuzz_corpus_folder=${XDG_CACHE_HOME:-$HOME/.cache}/easel/fuzz
fuzz_results_folder=$PWD/build/sanitize/fuzz
suppressions_folder=$PWD/scripts

# Sets the sanitizers' options, and adds those given. The caller's own come last, and so win.
set_sanitizer_options() {
  local shared
  shared=$(printf '%s:' print_stacktrace=1 "$@")
  # The script engine finds live values by scanning the stack, so locals must really be on it.
  local stack=detect_stack_use_after_return=0
  # Freed memory that is held back counts against worker_memory_mb.
  local quarantine=quarantine_size_mb=16
  local leaks="suppressions='$suppressions_folder/lsan.supp':print_suppressions=0"
  local undefined="suppressions='$suppressions_folder/ubsan.supp':halt_on_error=1"
  export ASAN_OPTIONS=$stack:$quarantine:$shared${ASAN_OPTIONS-}
  export LSAN_OPTIONS=$leaks:${LSAN_OPTIONS-}
  export UBSAN_OPTIONS=$undefined:$shared${UBSAN_OPTIONS-}
}

# A worker that dies is replaced, and its test may pass. So each process reports to a file.
collect_sanitizer_reports() {
  # Outside the checkout, which some tests hide.
  sanitizer_reports_folder=$(mktemp --directory --tmpdir easel-sanitizers.XXXXXX)
  cp scripts/*.supp "$sanitizer_reports_folder"
  suppressions_folder=$sanitizer_reports_folder
  set_sanitizer_options "log_path='$sanitizer_reports_folder/report'"
}

has_no_sanitizer_reports() {
  local reports=("$sanitizer_reports_folder"/report.*)
  if ((${#reports[@]} == 0)); then
    rm -r "$sanitizer_reports_folder"
    return
  fi
  cat "${reports[0]}"
  grep --with-filename '^SUMMARY' "${reports[@]}"
  echo "dev: sanitizer reports: ${#reports[@]}, in $sanitizer_reports_folder"
  return 1
} >&2

list_fuzz_targets() {
  local source
  for source in src/**/*_fuzz.cc; do
    basename "$source" _fuzz.cc
  done
}

# Runs one target for some seconds, or until its first finding.
fuzz() {
  local name=$1 seconds=$2
  local program=$PWD/build/sanitize/${name}_fuzz corpus=$fuzz_corpus_folder/$name
  local log=$fuzz_results_folder/$name.log dictionaries=(src/**/"$name"_fuzz.dict)
  mkdir -p "$corpus" "$fuzz_results_folder"

  if "$program" "$corpus" "${dictionaries[@]/#/-dict=}" -max_total_time="$seconds" \
    -timeout="$fuzz_input_seconds_max" -artifact_prefix="$fuzz_results_folder/$name-" \
    &>"$log"; then
    echo "$name: nothing found. $(grep '^Done' "$log")"
    return
  fi

  local finding
  finding=$(sed -n 's/.*Test unit written to //p' "$log")
  # All but the lines of progress and the dictionary.
  grep --text --invert-match --extended-regexp $'^(#[0-9]|INFO:|\t|")' "$log"
  echo "$name: failed. The log is $log"
  [[ -z $finding ]] || printf '%s: to repeat it, run\n  %q %q\n' "$name" "$program" "$finding"
  return 1
}
