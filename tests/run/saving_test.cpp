// A run stays whole, and the user's files stay put, whatever happens while icc is writing.

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>

#include "icc/icc.hpp"
#include "run/transaction.hpp"
#include "support/command.hpp"
#include "support/matchers.hpp"

namespace icc::test {
namespace {

namespace fs = std::filesystem;

Files snapshot(const Path& folder) {
  Files files;
  for (const auto& entry : fs::recursive_directory_iterator(folder))
    files[entry.path().lexically_relative(folder)] = entry.is_regular_file() ? sha256_of_file(entry) : "";
  return files;
}

ino_t inode(const Path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

/// While this lives, no file can grow beyond `bytes`.
class SmallDisk {
 public:
  explicit SmallDisk(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual_);
    const rlimit small{bytes, usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  SmallDisk(const SmallDisk&) = delete;
  SmallDisk& operator=(const SmallDisk&) = delete;
  ~SmallDisk() { setrlimit(RLIMIT_FSIZE, &usual_); }

 private:
  rlimit usual_{};
};

class Saving : public testing::Test {
 protected:
  Saving() {
    icc_json({"effects", "--model", run, "--draws", "64"});
    write_file(run / "notes.txt", "mine");
  }

  [[nodiscard]] static Names retrain(const Path& out) {
    return {"train",   "--config", source_path("configs/german.json"),
            "--out",   out,        "--force",
            "--seed",  "1",        "--quiet",
            "--flows", "1",        "--flow-steps",
            "1",       "--hidden", "2",
            "--steps", "1"};
  }

  /// Interrupts the command at each of its steps in turn, each time on a new copy of the run. After the next
  /// command, the copy must be just as it was, or just as the whole command leaves it.
  void interrupt_everywhere(int signal, const std::function<Names(const Path&)>& command) const {
    const Path copy = scratch("copy");
    const auto reset = [&] {
      fs::remove_all(copy);
      fs::copy(run, copy, fs::copy_options::recursive);
    };
    reset();
    icc_json(command(copy));
    const Files before = snapshot(run);
    const Files after = snapshot(copy);
    std::set<Files> seen;
    for (int step = 1;; step += signal == SIGKILL ? 1 : 5) {
      reset();
      const ino_t notes = inode(copy / "notes.txt");
      const std::string line =
          std::format("ICC_STEP={} ICC_SIGNAL={} LD_PRELOAD='{}' exec '{}' '{}' >/dev/null 2>&1", step,
                      signal, Path(program_path()).replace_filename("kill_at_step.so").string(),
                      program_path(), join(command(copy), "' '"));
      const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
      if (status == 0) break;
      ASSERT_EQ(WTERMSIG(status), signal);
      EXPECT_EQ(inode(copy / "notes.txt"), notes) << step;
      if (signal == SIGKILL) open_run(copy);
      seen.insert(snapshot(copy));
    }
    EXPECT_EQ(seen, signal == SIGKILL ? (std::set{before, after}) : std::set{after});
  }

  const Path run = train_shipped("german", {"--flows", "2", "--hidden", "8"});
};

TEST_F(Saving, ARunSurvivesBeingKilledAtAnyStep) { interrupt_everywhere(SIGKILL, retrain); }

TEST_F(Saving, ARunIsFinishedBeforeAPoliteSignalEndsTheProgram) { interrupt_everywhere(SIGTERM, retrain); }

TEST_F(Saving, AResultSurvivesBeingKilledAtAnyStep) {
  interrupt_everywhere(SIGKILL, [](const Path& copy) {
    return Names{"effects", "--model", copy, "--feature", "age", "--draws", "64"};
  });
}

TEST_F(Saving, OnAFullDiskNamesTheFileAndTheCauseAndChangesNothing) {
  icc_json({"compare", "--model", run, "--methods", "pfi", "--sample", "5"});
  const Files before = snapshot(run);
  const SmallDisk disk(9000);
  EXPECT_THAT(icc({"compare", "--model", run, "--methods", "pfi,ig"}),
              testing::FieldsAre(1, HasSubstr("Attributions"),
                                 HasSubstr("-compare/compare-rows.csv: File too large")));
  EXPECT_THAT(icc({"report", "--model", run}), testing::FieldsAre(1, "", HasSubstr("File too large")));
  EXPECT_THAT(icc(retrain(run)),
              testing::FieldsAre(1, "", HasSubstr(run.string() + "/data.safetensors: File too large")));
  EXPECT_EQ(snapshot(run), before);
}

// A mount point cannot be renamed or replaced, and the folder above it may be closed to the user.
TEST_F(Saving, TouchesNothingButTheInsideOfTheFolder) {
  const Path volume = scratch("host/volume");
  fs::create_directories(volume / "lost+found");
  const auto outside = [&] { return std::pair(inode(volume), last_write_time(volume.parent_path())); };
  const auto before = outside();
  for (int time = 0; time < 2; ++time) EXPECT_EQ(icc(retrain(volume)).status, 0);
  EXPECT_EQ(outside(), before);
}

TEST_F(Saving, RefusesTheResultOfARunThatWasReplacedMeanwhile) {
  const Effects late = effects(open_run(run), {.draws = 64});
  icc_json(retrain(run));
  const Files before = snapshot(run);
  EXPECT_THAT([&] { save_result(late, run); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("no longer holds the run")));
  EXPECT_EQ(snapshot(run), before);
}

TEST_F(Saving, NeverDeletesOutsideTheRunWhateverTheRunSays) {
  const Path outside = scratch_file("precious.txt", "mine");
  fs::create_directory_symlink(outside.parent_path(), run / "link");
  write_files(run, {{".icc-commit/.retired", join({"../precious.txt", outside, "link/precious.txt"}, "\n")}});
  open_run(run);
  EXPECT_EQ(contents(outside), "mine");
  EXPECT_FALSE(exists(run / ".icc-commit"));
}

TEST_F(Saving, APageElsewhereLeavesTheRunAsItIs) {
  const Files before = snapshot(run);
  const std::string page = scratch("pages/page.html");
  EXPECT_EQ(icc_json({"report", "--model", run, "--out", page})["report"], page);
  EXPECT_THAT(contents(page), HasSubstr("<svg"));
  EXPECT_THAT(icc({"report", "--model", run, "--out", run / "notes.txt"}),
              testing::FieldsAre(2, "", HasSubstr("HTML")));
  EXPECT_EQ(snapshot(run), before);
}

}  // namespace
}  // namespace icc::test
