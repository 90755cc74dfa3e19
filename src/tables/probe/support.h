// What every section of the probe shares: output, API detection and crash isolation.
#pragma once

#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Triple.h"
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#if __has_include(<sys/wait.h>)
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#define PROBE_CAN_FORK
#endif

namespace probe {
using namespace llvm;
using Out = raw_ostream;

// `firstOf(value, TRY(it.newApi()), TRY(it.oldApi()))` evaluates the first expression that
// compiles. Each expression must mention `it` to be optional.
#define TRY(...) [&](auto &&it) -> decltype(__VA_ARGS__) { return __VA_ARGS__; }

template <class T, class First, class... Rest> auto firstOf(T &&it, First first, Rest... rest) {
  if constexpr (std::is_invocable_v<First, T &>)
    return first(it);
  else
    return firstOf(it, rest...);
}

// A register or unit as a number, whichever wrapper this LLVM uses for it.
template <class T> unsigned number(T value) {
  return firstOf(value, TRY(it.id()), TRY(static_cast<unsigned>(it)));
}

// The name of a CPU or a feature.
template <class Entry> std::string keyOf(const Entry &entry) {
  return StringRef(firstOf(entry, TRY(it.key()), TRY(it.Key))).str();
}

inline const Target *findTarget(const Triple &triple) {
  std::string error;
  Triple copy = triple;
  return TargetRegistry::lookupTarget("", copy, error);
}

inline std::unique_ptr<MCRegisterInfo> createRegisterInfo(const Triple &triple) {
  return std::unique_ptr<MCRegisterInfo>(firstOf(
      *findTarget(triple), TRY(it.createMCRegInfo(triple)), TRY(it.createMCRegInfo(triple.str()))));
}

// Runs `job` in a process of its own, because backends crash on questions that they do not
// expect. Returns the complete lines that it flushed.
inline std::string isolated(const std::function<void(Out &)> &job) {
  std::string text;
#ifdef PROBE_CAN_FORK
  outs().flush();
  int ends[2];
  pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0) {
    perror("cannot start a process");
    exit(1);
  }
  if (child == 0) {
    rlimit noCore = {0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    int null = open("/dev/null", O_WRONLY);
    dup2(null, STDOUT_FILENO);
    dup2(null, STDERR_FILENO);
    alarm(300);
    raw_fd_ostream out(ends[1], false);
    out.SetBufferSize(1 << 16);
    job(out);
    out.flush();
    _exit(0);
  }
  close(ends[1]);
  static char buffer[1 << 16];
  for (ssize_t size; (size = read(ends[0], buffer, sizeof buffer)) > 0;)
    text.append(buffer, size);
  close(ends[0]);
  waitpid(child, nullptr, 0);
  text.resize(text.rfind('\n') + 1);
#else
  raw_string_ostream out(text);
  job(out);
  out.flush();
#endif
  return text;
}

// Prints all of a section, followed by `known NAME`, or nothing if it crashes.
inline void section(const std::string &name, const std::function<void(Out &)> &job) {
  std::string last = "known " + name + "\n";
  std::string text = isolated([&](Out &out) {
    job(out);
    out << last;
  });
  if (StringRef(text).take_back(last.size()) == last)
    outs() << text;
}
} // namespace probe
