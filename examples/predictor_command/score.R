# icc train ... --predictor-command "Rscript score.R model.rds", for a model that glm fitted.

model <- readRDS(commandArgs(trailingOnly = TRUE)[1])
# read_ipc_stream would wait for the stream's end.
questions <- arrow::RecordBatchStreamReader$create(arrow:::MakeRConnectionInputStream(file("stdin", "rb")))
answers <- file("/dev/stdout", "wb", raw = TRUE)

while (!is.null(batch <- questions$read_next_batch())) {
  prediction <- unname(predict(model, as.data.frame(batch), type = "response"))
  writeBin(arrow::write_to_raw(data.frame(prediction)), answers)
  flush(answers)
}
