package project

import (
	"time"

	"labeler/internal/catalog"
	"labeler/internal/question"
	"labeler/internal/queue"
)

// leaseDesk hands the queue's images to people, and takes them back.
type leaseDesk struct {
	*state
	leaseSigner
	images *catalog.Catalog
	now    func() time.Time
	// changed tells the training loop that the queue may need picks.
	changed func()
}

// NextAudit leases an audit image if one is due, for someone who labels in a grid. Otherwise it returns nil.
func (d *leaseDesk) NextAudit(person question.PersonID) *Task {
	task, _ := d.lease(person, d.queue.TakeAudit)
	return task
}

func (d *leaseDesk) lease(person question.PersonID, take func(question.PersonID, time.Time) (queue.Lease, queue.Outcome)) (*Task, queue.Outcome) {
	d.mu.Lock()
	lease, outcome := take(person, d.now())
	if outcome != queue.Granted {
		d.mu.Unlock()
		return nil, outcome
	}
	id := d.features.Image(lease.Row)
	task := &Task{Blind: lease.Kind != queue.Chosen}
	issued := Lease{Image: id, kind: lease.Kind}
	if lease.Kind != queue.SecondOpinion {
		issued.shown = question.LabelID(len(d.ledger.Log()))
		task.Saved = d.ledger.Consensus(id).Verdict
	}
	d.mu.Unlock()
	d.changed()

	task.Lease = d.sign(issued, person)
	task.Image, _ = d.images.Image(id)
	return task, outcome
}

// Skip gives an image back for someone else, or for later. It teaches the model nothing.
func (d *leaseDesk) Skip(person question.PersonID, lease Lease) {
	d.withRow(lease.Image, func(row int) { d.queue.Skip(row, person, d.now()) })
}

// Release gives an image back unseen.
func (d *leaseDesk) Release(person question.PersonID, lease Lease) {
	d.withRow(lease.Image, func(row int) { d.queue.Release(row, person) })
}

// Renew holds a leased image for the given time from now, at most queue.LeaseTime.
// It reports false if the image has gone to someone else or has been labelled.
func (d *leaseDesk) Renew(person question.PersonID, lease Lease, hold time.Duration) (held bool) {
	now := d.now()
	d.withRow(lease.Image, func(row int) {
		held = d.queue.Renew(queue.Lease{Row: row, Person: person, Kind: lease.kind, Expires: now.Add(min(hold, queue.LeaseTime))}, now)
	})
	return held
}

// Prefer has the first of these images that are free handed out before the model's picks,
// in place of those preferred so far. It returns how many that are, at most limit.
func (d *leaseDesk) Prefer(ids []question.ImageID, limit int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	var rows []int
	for _, id := range ids {
		if row, ok := d.features.Row(id); ok {
			rows = append(rows, row)
		}
	}
	return d.queue.Prefer(rows, limit)
}

// withRow changes the queue's state for an image, if it is embedded.
func (d *leaseDesk) withRow(id question.ImageID, change func(row int)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if row, ok := d.features.Row(id); ok {
		change(row)
		d.changed()
	}
}

// holder returns the person to whom an image is leased, or 0. It needs the state's lock.
func (d *leaseDesk) holder(id question.ImageID) question.PersonID {
	if row, embedded := d.features.Row(id); embedded {
		return d.queue.Holder(row, d.now())
	}
	return 0
}
