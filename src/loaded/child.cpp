#include "loaded/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <format>
#include <system_error>
#include <thread>
#include <utility>

#include "icc/core/error.hpp"
#include "icc/core/text.hpp"

namespace icc {

using namespace std::chrono;

Child::Pipe::Pipe() {
  if (pipe2(ends_.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
}

Child::Pipe::~Pipe() {
  close(ends_[0]);
  close_writing();
}

void Child::Pipe::close_writing() {
  if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
}

std::string Child::Pipe::read() const {
  std::string bytes(1U << 16U, '\0');
  bytes.resize(std::max<ssize_t>(0, ::read(reading(), bytes.data(), bytes.size())));
  return bytes;
}

Child::Child(Program program) : program_(std::move(program)) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input_.reading(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_.writing(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors_.writing(), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  // There is a program for each core already.
  Names words{"sh", "-c", "export OMP_NUM_THREADS=\"${OMP_NUM_THREADS:-1}\"; " + program_.command};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  const int error = posix_spawn(&process_, "/bin/sh", &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start the predictor's program");
  // The input's reading end stays open here, so that writing to a program that has died raises no SIGPIPE.
  output_.close_writing();
  errors_.close_writing();
  fcntl(input_.writing(), F_SETFL, O_NONBLOCK);  // NOLINT(*-vararg)
}

Child::~Child() {
  input_.close_writing();
  listen(500);
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Child::exchange(std::string_view request, const std::function<bool(std::string_view)>& receive) {
  const auto deadline = steady_clock::now() + duration<double>(program_.timeout);
  while (steady_clock::now() < deadline) {
    std::array<pollfd, 3> waits{{{request.empty() ? -1 : input_.writing(), POLLOUT, 0},
                                 {output_.reading(), POLLIN, 0},
                                 {errors_are_open_ ? errors_.reading() : -1, POLLIN, 0}}};
    if (poll(waits.data(), waits.size(), 100) <= 0) continue;
    if (waits[0].revents != 0)
      request.remove_prefix(std::max<ssize_t>(0, write(input_.writing(), request.data(), request.size())));
    if (waits[2].revents != 0) listen(0);
    if (waits[1].revents == 0) continue;
    const std::string bytes = output_.read();
    if (bytes.empty()) fail(ending(), "it must answer each batch, until its input ends");
    if (receive(bytes)) return;
  }
  fail(std::format("gave no answer in {:g} seconds", program_.timeout),
       "it must answer each batch as it comes, and flush its output; if it is just slow, raise "
       "--predictor-timeout");
}

void Child::listen(int milliseconds) {
  constexpr size_t kept = 4096;
  pollfd wait{errors_.reading(), POLLIN, 0};
  for (int reads = 0; reads < 100 && errors_are_open_ && poll(&wait, 1, milliseconds) > 0; ++reads) {
    const std::string bytes = errors_.read();
    errors_are_open_ = !bytes.empty();
    last_words_ += bytes;
    last_words_.erase(0, std::max(last_words_.size(), kept) - kept);
  }
}

std::string Child::ending() const {
  // NOLINTBEGIN(*-union-access)
  siginfo_t status{};
  for (int waits = 0; waits < 100 && status.si_pid == 0; ++waits) {
    std::this_thread::sleep_for(10ms);
    waitid(P_PID, process_, &status, WEXITED | WNOHANG | WNOWAIT);
  }
  if (status.si_pid == 0) return "closed its output";
  return std::format("ended with {} {}", status.si_code == CLD_EXITED ? "status" : "signal",
                     status.si_status);
  // NOLINTEND(*-union-access)
}

void Child::fail(const std::string& did, const std::string& hint) {
  constexpr int64_t few = 4;
  listen(100);
  Names lines = split(last_words_, '\n');
  std::erase(lines, "");
  lines.erase(lines.begin(), lines.end() - std::min(few, std::ssize(lines)));
  throw InputError(std::format("the predictor's program {}{}", did,
                               lines.empty() ? "" : "; its last words: " + join(lines, " | ")),
                   hint);
}

}  // namespace icc
