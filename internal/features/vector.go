package features

// Vector is one view of one image.
type Vector struct {
	Name   string
	Values []float32
}
