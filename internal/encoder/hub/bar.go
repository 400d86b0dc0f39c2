package hub

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Bar shows a download on a terminal. log may be nil.
func Bar(log io.Writer) Progress { return &bar{log: cmp.Or(log, io.Discard)} }

type bar struct {
	log   io.Writer
	file  File
	drawn *progressbar.ProgressBar
}

func (b *bar) Received(file File, bytes int64) {
	if file != b.file {
		b.file = file
		b.drawn = progressbar.NewOptions64(file.Size, progressbar.OptionSetWriter(b.log), progressbar.OptionShowBytes(true),
			progressbar.OptionSetDescription("Downloading "+file.Name), progressbar.OptionThrottle(200*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	_ = b.drawn.Set64(bytes) // The download matters more than its bar.
}

func (b *bar) Retrying(message string) { fmt.Fprintf(b.log, "\r%s\n", message) }
