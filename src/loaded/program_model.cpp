#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>

#include <format>
#include <mutex>

#include "icc/core/error.hpp"
#include "loaded/batches.hpp"
#include "loaded/child.hpp"
#include "loaded/loaded_model.hpp"
#include "run/safetensors.hpp"

namespace icc {
namespace {

/// The longest stretch of text in some bytes.
std::string text_in(std::string_view bytes) {
  std::string longest;
  std::string run;
  for (const char byte : bytes.substr(0, 2000)) {
    run += byte;
    if (byte < ' ' || byte > '~') run.clear();
    if (run.size() > longest.size()) longest = run;
  }
  return longest.substr(0, 200);
}

/// One copy of the program, and the two streams of batches that it shares with icc.
class Conversation {
 public:
  Conversation(const Program& program, const std::shared_ptr<arrow::Schema>& schema)
      : child_(program), writer_(arrow::ipc::MakeStreamWriter(outbox_, schema).ValueOrDie()) {}

  std::shared_ptr<arrow::RecordBatch> ask(const arrow::RecordBatch& rows) {
    if (!outbox_->Reset(1L << 16, arrow::system_memory_pool()).ok() || !writer_->WriteRecordBatch(rows).ok())
      throw std::bad_alloc();
    child_.exchange(std::string_view(*outbox_->Finish().ValueOrDie()),
                    [&](std::string_view bytes) { return receive(bytes); });
    const auto answers = inbox_->record_batches();
    inbox_->PopRecordBatch();
    if (answers.size() > 1 || answers.front()->num_rows() != rows.num_rows())
      fail(std::format("answered {} rows with {}", rows.num_rows(),
                       answers.size() > 1 ? "several batches" : std::to_string(answers.front()->num_rows())));
    return answers.front();
  }

  [[noreturn]] void fail(const std::string& did) {
    child_.fail(did,
                "for each batch it must write one batch, with the same rows and a column of numbers for the "
                "prediction or for each class");
  }

 private:
  bool receive(std::string_view bytes) {
    // Text passes for the length of a message, but a far greater one than any real message has.
    constexpr int64_t longest_message = 150'000'000;
    const auto buffer = arrow::Buffer::FromString(std::string(bytes));
    for (int64_t at = 0; at < buffer->size();) {
      if (decoder_.next_required_size() == 0)
        static_cast<void>(decoder_.Reset());  // Each answer may be a stream of its own.
      const auto piece =
          arrow::SliceBuffer(buffer, at, std::min(decoder_.next_required_size(), buffer->size() - at));
      if (!decoder_.Consume(piece).ok() || decoder_.next_required_size() > longest_message) {
        const std::string_view stray = bytes.substr(at);
        child_.fail(
            std::format("wrote something other than Arrow's stream format to its standard output: '{}'",
                        text_in(stray.substr(0, stray.find('\xff')))),
            "write all else to standard error");
      }
      at += piece->size();
    }
    return inbox_->num_record_batches() > 0;
  }

  Child child_;
  std::shared_ptr<arrow::io::BufferOutputStream> outbox_ =
      arrow::io::BufferOutputStream::Create(1, arrow::system_memory_pool()).ValueOrDie();
  std::shared_ptr<arrow::ipc::RecordBatchWriter> writer_;
  std::shared_ptr<arrow::ipc::CollectListener> inbox_ = std::make_shared<arrow::ipc::CollectListener>();
  arrow::ipc::StreamDecoder decoder_{inbox_};
};

class ProgramModel final : public LoadedModel {
 public:
  ProgramModel(Program program, Path saved) : program_(std::move(program)), saved_(std::move(saved)) {}

  [[nodiscard]] Names declared_inputs() const override { return {}; }
  [[nodiscard]] Names classes() const override { return columns_.size() > 1 ? columns_ : Names{}; }

  [[nodiscard]] Tensor predict(const Tensor& values) const override {
    if (program_.command.empty()) {
      throw InputError("this run explains a program, and icc never runs one that you have not named",
                       "give it again with --predictor-command, or in Python with icc.load(folder, model)");
    }
    std::vector<Tensor> outputs;
    for (const Tensor& piece : values.cpu().split(1L << 15, 1)) {
      auto [scores, columns] = ask(piece);
      if (columns != columns_)
        throw InputError(
            std::format("the predictor's program answered with the columns {}, and earlier with {}",
                        join(columns), join(columns_)));
      outputs.push_back(scores);
    }
    return at::cat(outputs, 1).to(values.device());
  }

  [[nodiscard]] std::vector<Path> files() const override { return {}; }
  [[nodiscard]] std::string save(const Path& folder) const override {
    write_safetensors(folder / program_file, {{"predictions", known_}});
    return std::string(program_file);
  }

 private:
  void connect(const Dataset& sample) override {
    batches_.emplace(sample.variables, binding_.markers_are_blank);
    if (!saved_.empty()) known_ = read_safetensors(saved_, at::kCPU).at("predictions");
    if (program_.command.empty()) return;
    Tensor scores;
    std::tie(scores, columns_) = ask(sample.values.cpu());
    if (saved_.empty()) known_ = scores;
    // Room for another machine's rounding.
    if (scores.sizes() == known_.sizes() &&
        at::allclose(scores, known_, 1e-5, 1e-4 * known_.nan_to_num().std().item<double>(),
                     /*equal_nan=*/true))
      return;
    throw InputError("the program's predictions are not those that this run was trained with",
                     "give the same model, or train again with this one");
  }

  /// A conversation that fails is dropped, and the next question starts the program again.
  [[nodiscard]] std::pair<Tensor, Names> ask(const Tensor& values) const {
    std::unique_ptr<Conversation> conversation;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      conversation = std::move(idle_.back());
      idle_.pop_back();
    }
    if (!conversation) conversation = std::make_unique<Conversation>(program_, batches_.value().schema());
    const auto answer = conversation->ask(*batches_.value()(values));
    const Tensor scores = batch_to_tensor(*answer);
    if (!scores.defined())
      conversation->fail(
          std::format("answered with columns that are not all numbers ({})", answer->schema()->ToString()));
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(conversation));
    return {scores, answer->schema()->field_names()};
  }

  Program program_;
  Path saved_;
  std::optional<BatchMaker> batches_;
  Tensor known_;  // Its predictions on the rows that it was bound with.
  Names columns_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Conversation>> idle_;
};

}  // namespace

std::unique_ptr<LoadedModel> load_program(const Program& program, const Path& saved) {
  return std::make_unique<ProgramModel>(program, saved);
}

}  // namespace icc
