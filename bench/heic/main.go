// Command heic times one photo for bench/heic.py, from the file's bytes to the encoder's input or to the screen.
// It takes "input" or "screen", a path and a number of repeats, and writes the median milliseconds as JSON.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"slices"
	"strconv"
	"time"

	"labeler/internal/imagefile"
)

const inputSide = 252

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: heic input|screen PATH REPEATS")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func run(job, path, count string) error {
	repeats, err := strconv.Atoi(count)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// The first photo compiles the decoder and its colour profile.
	if err := decode(job, data); err != nil {
		return err
	}
	times := make([]float64, repeats)
	for i := range times {
		started := time.Now()
		if err := decode(job, data); err != nil {
			return err
		}
		times[i] = 1000 * time.Since(started).Seconds()
	}
	slices.Sort(times)
	return json.NewEncoder(os.Stdout).Encode(times[repeats/2])
}

func decode(job string, data []byte) error {
	picture, err := imagefile.Parse(data)
	if err != nil {
		return err
	}
	if job == "screen" {
		_, err = picture.Render(context.Background(), imagefile.Screen)
		return err
	}
	long := max(picture.Width, picture.Height)
	_, _, err = picture.Sample(context.Background(), inputSide*picture.Width/long, inputSide*picture.Height/long)
	return err
}
