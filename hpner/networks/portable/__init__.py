"""Networks in the form that a package holds, which runs on numpy and ONNX Runtime."""
