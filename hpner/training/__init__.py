"""From a corpus to a trained model. Start at `train.train`, which takes a `request.Request`."""
