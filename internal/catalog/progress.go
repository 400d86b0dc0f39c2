package catalog

import (
	"cmp"
	"time"
)

// Progress counts the folder as it is now.
type Progress struct {
	// Files counts the files that hold an image or are yet to be read, copies included.
	Files int
	// Images counts the items on offer, and one for each unread file. Embedded counts those with features.
	Images, Embedded int
	// Unreadable counts files that cannot be used, videos aside. Missing counts images that no file holds any more.
	Unreadable, Missing int
	// Busy says that the pool may yet grow: it is false only once Run or Sync has done all it can.
	// Scanning says that the folder is being listed.
	Busy, Scanning bool
	// Done and Waiting count the files of the present pass. Remaining is 0 until it can be estimated.
	Done, Waiting int
	Remaining     time.Duration
	// Words says that the pass is the second encoder's, which Sync runs last.
	Words bool
	// Trouble says, for an admin, what stopped the last pass. Unreachable says that it was the folder's absence.
	Trouble     string
	Unreachable bool
}

// workState is what the present or last pass has done.
type workState struct {
	settled, scanning, unreachable bool
	// trouble stopped the last pass. unmended says that damaged features have been used.
	trouble, unmended error
	// started is when the first batch was stored, which leaves the model's loading out of the rate.
	started           time.Time
	done, doneAtStart int
	// framesLeft counts the frames of fixed cameras that wait, after the files, for their foreground.
	framesLeft int
	// listedBefore, until there is a scan, is what the last one found: the database holds no unread file.
	listedBefore int
	// unlisted and failures hold the reasons for folders and files that could not be read just now.
	unlisted map[string]string
	failures map[int32]string
}

func (w *workState) advance(files int) {
	if w.done += files; w.started.IsZero() && files > 0 {
		w.started = time.Now()
		w.doneAtStart = w.done
	}
}

func (w *workState) fail(file int32, reason string) {
	if w.failures == nil {
		w.failures = map[int32]string{}
	}
	w.failures[file] = reason
}

func (c *Catalog) setWork(edit func(*workState)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.work
	edit(&c.work)
	if c.work.settled != before.settled || c.work.unreachable != before.unreachable {
		signal(c.changed)
	}
}

// Progress reports in constant time.
func (c *Catalog) Progress() Progress {
	c.mu.RLock()
	defer c.mu.RUnlock()
	x := c.index
	w := &c.work
	toRead := max(x.inState[unread], w.listedBefore-x.inState[holding]-x.inState[unreadable]-x.inState[awaitingFFmpeg])
	p := Progress{
		Files: x.inState[holding] + toRead, Images: x.offered + toRead, Embedded: x.embedded,
		Unreadable: x.inState[unreadable] + len(w.failures), Missing: x.lost,
		Busy: !w.settled, Scanning: w.scanning, Done: w.done, Waiting: c.queue.len() + int(c.queue.reading.Load()) + w.framesLeft, Unreachable: w.unreachable,
	}
	if trouble := cmp.Or(w.trouble, w.unmended); trouble != nil {
		p.Trouble = trouble.Error()
	}
	if timed := w.done - w.doneAtStart; timed > 0 && !w.started.IsZero() {
		p.Remaining = time.Since(w.started) / time.Duration(timed) * time.Duration(p.Waiting)
	}
	return p
}
