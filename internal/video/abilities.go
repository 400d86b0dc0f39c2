package video

import (
	"context"
	"strings"
	"sync"
)

// ability is something that only some builds of ffmpeg have, which shows in a listing of theirs.
type ability struct {
	listing []string
	word    string

	mutex        sync.Mutex
	known, found bool
}

var (
	// ffmpeg 5.1 renamed -vsync, and later releases drop the old name.
	fpsMode = ability{listing: []string{"-h", "long"}, word: "-fps_mode"}
	x264    = ability{listing: []string{"-encoders"}, word: " libx264 "}
)

func (a *ability) present(ctx context.Context) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if !a.known {
		var listing strings.Builder
		a.known = copyOutput(ctx, &listing, "ffmpeg", nil, a.listing...) == nil
		a.found = strings.Contains(listing.String(), a.word)
	}
	return a.found
}

// passthrough returns the option that keeps ffmpeg from dropping or repeating frames.
func passthrough(ctx context.Context) []string {
	if fpsMode.present(ctx) {
		return []string{"-fps_mode", "passthrough"}
	}
	return []string{"-vsync", "passthrough"}
}
