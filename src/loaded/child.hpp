#pragma once

#include <sys/types.h>

#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "icc/run/program.hpp"

namespace icc {

/// A running program, with pipes to its standard input, output and error. It ends with this, and so does all
/// that it started.
class Child {
 public:
  explicit Child(Program program);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Sends `request`, and passes on what comes back until `receive` returns true.
  /// Throws InputError if the program ends or its time runs out first.
  void exchange(std::string_view request, const std::function<bool(std::string_view)>& receive);
  /// Throws InputError: "the predictor's program" `did`, and then its last words.
  [[noreturn]] void fail(const std::string& did, const std::string& hint);

 private:
  class Pipe {
   public:
    Pipe();
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe();

    [[nodiscard]] int reading() const { return ends_[0]; }
    [[nodiscard]] int writing() const { return ends_[1]; }
    void close_writing();
    /// What is there. It waits if nothing is, and gives nothing at the end.
    [[nodiscard]] std::string read() const;

   private:
    std::array<int, 2> ends_{-1, -1};
  };

  /// Keeps what it prints on standard error, until that closes or `milliseconds` pass in silence.
  void listen(int milliseconds);
  [[nodiscard]] std::string ending() const;

  Program program_;
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  pid_t process_ = 0;
  bool errors_are_open_ = true;
  std::string last_words_;
};

}  // namespace icc
