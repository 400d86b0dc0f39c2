package catalog

import (
	"time"

	"labeler/internal/cores"
	"labeler/internal/encoder"
	"labeler/internal/encoder/hub"
)

// WordsProgress says how far the second encoder has come or, while it is off, what it would take.
type WordsProgress struct {
	On       bool `json:"on"`
	Images   int  `json:"images"`
	Embedded int  `json:"embedded" doc:"Images that the model which reads words has seen."`
	Busy     bool `json:"busy" doc:"The download or the embedding is still under way."`

	DownloadBytes    int64   `json:"download_bytes" doc:"What is left to download."`
	SecondsRemaining float64 `json:"seconds_remaining" doc:"About how long the other images take on this computer, after the download."`
	Trouble          string  `json:"trouble,omitempty" doc:"Why the work has stopped. It is tried again every minute."`
}

type downloadState struct {
	received int64
	retrying string
}

// downloadWatcher notes a download's progress for the pages, and passes it on.
type downloadWatcher struct {
	words *words
	next  hub.Progress
}

func (d downloadWatcher) Received(file hub.File, bytes int64) {
	d.words.edit(func() { d.words.download = downloadState{received: bytes} })
	d.next.Received(file, bytes)
}

func (d downloadWatcher) Retrying(message string) {
	d.words.edit(func() { d.words.download.retrying = message })
	d.next.Retrying(message)
}

// Words reports on the second encoder.
func (c *Catalog) Words() WordsProgress {
	folder := c.Progress()
	c.words.mu.Lock()
	p := WordsProgress{On: c.words.choice.On, Images: folder.Images}
	trouble := c.words.broken
	c.words.mu.Unlock()

	p.DownloadBytes = encoder.SigLIPDownload(c.WordsModel())
	waiting := p.Images
	var each time.Duration
	if w := c.words.open.Load(); w != nil {
		pool := c.pool()
		p.Embedded = min(len(pool)-w.missing(pool), p.Images)
		w.edit(func() {
			trouble = w.trouble
			waiting = len(w.lacking)
			each = w.spent / time.Duration(max(w.embedded, 1))
			p.DownloadBytes = max(p.DownloadBytes-w.download.received, 0)
			p.Trouble = w.download.retrying
		})
		if folder.Busy {
			waiting += folder.Images - folder.Embedded
		}
		p.Busy = waiting > 0 || p.DownloadBytes > 0
	}
	if trouble != nil {
		p.Trouble = trouble.Error()
	}
	if each == 0 && waiting > 0 {
		each = encoder.SigLIPTime() / time.Duration(cores.Count())
	}
	p.SecondsRemaining = (time.Duration(waiting) * each).Seconds()
	return p
}

// WordsModel returns the second encoder as encoder.LocateSigLIP takes it.
func (c *Catalog) WordsModel() string {
	c.words.mu.Lock()
	defer c.words.mu.Unlock()
	return c.options.find(c.words.choice.Model)
}

// ReadsWords says whether the second encoder is on. It is much quicker than Words.
func (c *Catalog) ReadsWords() bool {
	c.words.mu.Lock()
	defer c.words.mu.Unlock()
	return c.words.choice.On
}
