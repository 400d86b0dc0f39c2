// Package encoder turns images into feature vectors with DINOv2 (Oquab et al., 2023) or SigLIP
// (Zhai et al., 2023), turns sentences into vectors with SigLIP, and fetches their weights.
package encoder

import (
	"image"

	"labeler/internal/simd"
)

// Precision is the arithmetic of the large matrix products.
type Precision int

const (
	// Float32 reproduces the published model.
	Float32 Precision = iota
	// Int8 is faster, and gives nearly the same features.
	Int8
)

// Encoder describes images. It is safe for concurrent use; each call takes one thread.
type Encoder interface {
	// ID names the weights, whatever the precision.
	ID() string
	// InputSize returns the size to which an image is resized for Embed.
	InputSize(width, height int) image.Point
	// Embed describes an image. Alpha is ignored.
	Embed(img *image.NRGBA) Embedding
}

// Embedding is what one pass of an encoder says of an image.
type Embedding struct {
	// Views always has the same names, in the same order.
	Views []Vector
	// Patches holds the final patch tokens, after the final norm: a row for each cell of Grid, in
	// reading order.
	Patches simd.Matrix
	Grid    image.Point
}

// Vector is one view of one image.
type Vector struct {
	Name   string
	Values []float32
}

// View returns the view of that name, or nil.
func (e Embedding) View(name string) []float32 {
	for _, view := range e.Views {
		if view.Name == name {
			return view.Values
		}
	}
	return nil
}
