package project

import (
	"labeler/internal/catalog"
	"labeler/internal/ledger"
)

// Status sums up a project.
type Status struct {
	Files      int `json:"files" doc:"Image files, exact copies included"`
	Images     int `json:"images" doc:"Distinct images; a file not yet read counts as one"`
	Embedded   int `json:"embedded" doc:"Images that are ready to label"`
	Unreadable int `json:"unreadable"`
	Missing    int `json:"missing" doc:"Images whose files are gone"`
	Labels     int `json:"labels" doc:"Current labels; replaced, undone and excluded ones are not counted"`
	Labelled   int `json:"labelled" doc:"Images that have a label"`
	Pending    int `json:"pending" doc:"Images that still need an answer to some question"`
	Unnameable int `json:"unnameable"`
	Audits     int `json:"audits"`
	Tests      int `json:"tests" doc:"Images of an imported test set"`
	Accepted   int `json:"accepted" doc:"Images with an accepted guess of the model's, which is no label"`
	SetAside   int `json:"set_aside"`
	Questions  int `json:"questions"`

	Embedding        bool    `json:"embedding" doc:"Whether the server is still reading the folder"`
	SecondsRemaining float64 `json:"seconds_remaining" doc:"Until all is embedded; 0 if unknown"`
	Trouble          string  `json:"trouble,omitempty" doc:"What keeps the folder from being read"`
}

// StatusOf sums up a project that need not be running.
func StatusOf(l *ledger.Ledger, progress catalog.Progress) Status {
	counts := l.Counts()
	return Status{
		Files: progress.Files, Images: progress.Images, Embedded: progress.Embedded, Unreadable: progress.Unreadable, Missing: progress.Missing,
		Labels: counts.Labels, Labelled: counts.Labelled, Unnameable: counts.Unnameable, Audits: counts.Audits, Tests: counts.Tests,
		Accepted: counts.Accepted, SetAside: counts.SetAside, Questions: len(l.Questions()),
		Embedding: progress.Busy, SecondsRemaining: progress.Remaining.Seconds(), Trouble: progress.Trouble,
	}
}

// PendingIn counts the images that need an answer in a project that need not be running.
func PendingIn(l *ledger.Ledger, images *catalog.Catalog) int {
	pending := images.Progress().Images
	for id, consensus := range l.Labelled() {
		if image, _ := images.Image(id); !image.Missing && needsNothing(consensus, l.Questions()) {
			pending--
		}
	}
	for id := range l.Marked() {
		if image, _ := images.Image(id); !image.Missing && !needsNothing(l.Consensus(id), l.Questions()) && closedByMarks(l, id) {
			pending--
		}
	}
	return pending
}

// Status sums up the project.
func (p *Project) Status() Status {
	progress := p.Catalog.Progress()
	p.mu.RLock()
	defer p.mu.RUnlock()
	status := StatusOf(p.ledger, progress)
	// Someone who waits for these figures expects the queue to agree with them.
	status.Embedded = p.progress.Embedded
	status.Missing = p.progress.Missing
	status.Embedding = progress.Busy || p.progress.Busy
	status.Pending = p.queue.Open()
	if status.Embedding {
		status.Pending += max(0, status.Images-status.Embedded)
	}
	return status
}

// Vacancy is why there is no image to hand out.
type Vacancy string

// The reasons, from the one that is soonest to pass.
const (
	NoQuestions Vacancy = "no_questions"
	Embedding   Vacancy = "embedding"
	Held        Vacancy = "held"
	NoImages    Vacancy = "no_images"
	Finished    Vacancy = "finished"
)

// Vacancy says why Next returned no task.
func (p *Project) Vacancy() Vacancy {
	progress := p.Catalog.Progress()
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case len(p.ledger.Questions()) == 0:
		return NoQuestions
	case progress.Busy || p.progress.Busy:
		return Embedding
	case p.queue.Leased(p.Now()) > 0:
		return Held
	case progress.Embedded == 0 || progress.Unreachable:
		return NoImages
	}
	return Finished
}
