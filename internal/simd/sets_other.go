//go:build !amd64

package simd

func supported() []kernelSet { return nil }
