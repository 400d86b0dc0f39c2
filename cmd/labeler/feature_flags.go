package main

// featureFlags say where the images' features come from.
type featureFlags struct {
	Model    string `placeholder:"NAME|DIR" help:"The DINOv2 encoder: a Hugging Face name, or a directory for use offline. By default facebook/dinov2-small."`
	Features string `placeholder:"F.npy" help:"Read features from F.npy and F.txt, or from a directory of shards, in place of the encoder. Landmarks are still placed with it."`
}
