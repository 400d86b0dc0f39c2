package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// watchPaint records, for each key press, the milliseconds until the next image is on screen. The browser's
// Event Timing gives the time until a key's frame is presented, in steps of 8 ms and from 16 ms up.
// That frame may lack an image that had yet to arrive, so the first frame that has it is timed too.
const watchPaint = `(() => {
	const presses = (window.presses = []);
	addEventListener("keydown", event => presses.push({at: event.timeStamp, took: 16}), true);
	const note = (press, took) => press && (press.took = Math.max(press.took, took));
	new PerformanceObserver(list => {
		for (const {name, startTime, duration} of list.getEntries()) {
			if (name === "keydown") note(presses.find(({at}) => Math.abs(at - startTime) < 1), duration);
		}
	}).observe({type: "event", durationThreshold: 16});
	new MutationObserver(() => requestAnimationFrame(() => note(presses.at(-1), performance.now() - presses.at(-1).at)))
		.observe(document.querySelector("#file-name"), {childList: true});
	return true;
})()`

// BenchmarkKeyToPaint answers one image a second, and reports the time from each key press to the next image painted.
// Run it with -benchtime=40x, for 40 labels at each size.
func BenchmarkKeyToPaint(b *testing.B) {
	for _, size := range []image.Point{{224, 224}, {4000, 3000}} {
		b.Run(fmt.Sprintf("%dx%d", size.X, size.Y), func(b *testing.B) {
			project, photo := newProject(b, 120), noisyPhoto(b, size)
			for name := range project.Truth {
				// Another step for the finest detail makes a different picture, for the cost of one encoding.
				const finestStep = 70
				photo[finestStep]++
				project.Write("photos/"+name, photo)
			}
			p := openLabelPage(b, newBrowser(b), project.Serve(speciesFlag), "/label")
			p.Preloaded()
			evaluate[bool](p.browser, watchPaint)
			second := time.NewTicker(time.Second)
			defer second.Stop()
			for b.Loop() {
				key := speciesKey(project.Truth[p.Ready()].Species)
				<-second.C
				p.Press(key)
			}
			<-second.C
			took := evaluate[[]float64](p.browser, `presses.map(({took}) => took)`)
			slices.Sort(took)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took[len(took)/2], "median-ms")
			b.ReportMetric(took[(len(took)*95+99)/100-1], "p95-ms")
		})
	}
}

// noisyPhoto is a JPEG with about as many bytes a pixel as a camera's.
func noisyPhoto(t testing.TB, size image.Point) []byte {
	picture, random := image.NewYCbCr(image.Rectangle{Max: size}, image.YCbCrSubsampleRatio420), rand.New(rand.NewPCG(1, 2))
	for i := range picture.Y {
		picture.Y[i] = uint8(40 + i%size.X*160/size.X + random.IntN(20))
	}
	for i := range picture.Cb {
		picture.Cb[i], picture.Cr[i] = uint8(100+i*50/len(picture.Cb)), 128
	}
	var file bytes.Buffer
	check(t, jpeg.Encode(&file, picture, &jpeg.Options{Quality: 88}))
	return file.Bytes()
}
