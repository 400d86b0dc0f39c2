// Command forward times the encoder alone, for bench/forward.py. It reads 224×224 RGBA images from
// standard input, and writes their class vectors and the time they took as JSON.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"image"
	"io"
	"log"
	"os"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"labeler/internal/encoder"
	"labeler/internal/encoder/hub"
	"labeler/internal/simd"
)

const side = 224

func main() {
	quantised := flag.Bool("int8", false, "multiply in 8-bit integers")
	threads := flag.Int("threads", runtime.NumCPU(), "images at a time")
	siglip := flag.Bool("siglip", false, "run SigLIP's image tower")
	flag.Parse()
	precision := encoder.Float32
	if *quantised {
		precision = encoder.Int8
	}
	if err := run(*siglip, precision, *threads); err != nil {
		log.Fatal(err)
	}
}

func load(siglip bool, precision encoder.Precision) (encoder.Encoder, error) {
	if siglip {
		dir, err := encoder.LocateSigLIP(context.Background(), "", hub.Bar(os.Stderr))
		if err != nil {
			return nil, err
		}
		return encoder.LoadSigLIP(dir, precision)
	}
	dir, err := encoder.Locate(context.Background(), "", os.Stderr)
	if err != nil {
		return nil, err
	}
	return encoder.Load(dir, precision)
}

func run(siglip bool, precision encoder.Precision, threads int) error {
	model, err := load(siglip, precision)
	if err != nil {
		return err
	}
	pixels, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	const size = 4 * side * side
	vectors := make([][]float32, len(pixels)/size)
	embed := func(count int) error {
		var workers errgroup.Group
		workers.SetLimit(threads)
		for i := range count {
			workers.Go(func() error {
				img := &image.NRGBA{Pix: pixels[i*size:], Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}
				vectors[i] = model.Embed(img).Views[0].Values
				return nil
			})
		}
		return workers.Wait()
	}
	runtime.GC()
	if err := embed(min(threads, len(vectors))); err != nil { // Warm up, as the peer does.
		return err
	}
	start := time.Now()
	if err := embed(len(vectors)); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]any{
		"kernels": simd.Name(), "seconds": time.Since(start).Seconds(), "vectors": vectors,
	})
}
