package queue

import "slices"

// How many of a batch's images are kept back for audits.
const (
	reserveShare = 0.2
	maxReserved  = 1500
	// A small later batch keeps back more than reserveShare, so that it can still be checked.
	smallBatchReserve = 20
	smallBatchShare   = 0.5
	thinnestReserve   = 10
)

// reserves keeps a uniform sample of each batch from selection: the images whose
// draw is below a threshold. Lowering a threshold leaves the sample uniform.
type reserves struct {
	batches []batch
	// batchOf is by row.
	batchOf []int32
	// growing says that more rows are on their way, so an empty pool is no reason to give up the reserve.
	growing bool
	// released is the draw from which rows were last given up to selection, and releases how often that happened.
	released     float64
	keepsReserve bool
	releases     int
}

type batch struct {
	threshold float64
	reserve   []int
	// These count rows: all, those that need a label, and those answered as audits.
	rows, open, audited int
}

// Reserve is ReserveBatch for the first batch.
func (q *Queue) Reserve(images int, growing bool) { q.ReserveBatch(0, images, growing) }

// ReserveBatch keeps back audit images for a batch of the given size, and says whether rows are still to
// be added. The reserved share never rises once there are rows, since selection may have taken images above it.
func (q *Queue) ReserveBatch(index, images int, growing bool) {
	q.growing = growing
	share := min(reserveShare, maxReserved/float64(images))
	if index > 0 {
		share = max(share, min(smallBatchShare, smallBatchReserve/float64(images)))
	}
	if b := q.batchAt(index); b.rows == 0 {
		b.threshold = share
	} else if share < b.threshold {
		b.threshold = share
		q.shrinkReserve()
	}
}

func (q *Queue) batchAt(index int) *batch {
	for len(q.batches) <= index {
		q.batches = append(q.batches, batch{})
	}
	return &q.batches[index]
}

// enrol puts a new, open row in its batch.
func (q *Queue) enrol(row, index int) {
	b := q.batchAt(index)
	b.rows++
	b.open++
	q.batchOf = append(q.batchOf, int32(index))
	if q.Reserved(row) {
		b.reserve = append(b.reserve, row)
	}
}

// countState must precede a change of a row's state.
func (q *Queue) countState(row int, state State) {
	switch b := &q.batches[q.batchOf[row]]; state {
	case q.states[row]:
	case Open:
		b.open++
	default:
		b.open--
	}
}

// Open counts the rows that need a label.
func (q *Queue) Open() (rows int) {
	for i := range q.batches {
		rows += q.batches[i].open
	}
	return rows
}

// IsOpen reports whether a row needs a label.
func (q *Queue) IsOpen(row int) bool { return q.states[row] == Open }

// Threshold returns the draw below which the newest batch's images are reserved.
func (q *Queue) Threshold() float64 {
	if len(q.batches) == 0 {
		return 0
	}
	return q.batches[len(q.batches)-1].threshold
}

// WouldReserve reports whether an image that has no row yet will be kept from selection.
func (q *Queue) WouldReserve(index int, draw float64) bool {
	return index < len(q.batches) && draw < q.batches[index].threshold
}

// Reserved reports whether a row is kept from selection.
func (q *Queue) Reserved(row int) bool { return q.inReserve(row) || q.isExtra[row] }

func (q *Queue) inReserve(row int) bool { return q.draws[row] < q.batches[q.batchOf[row]].threshold }

// ReservedRows returns the rows that are kept for ordinary audits, done or not.
func (q *Queue) ReservedRows() (rows []int) {
	for i := range q.batches {
		rows = append(rows, q.batches[i].reserve...)
	}
	return rows
}

// Released returns the draw from which reserved rows were last given up to selection, or 0.
// After a restart, add those rows with a draw of 1: what selection left of them is no fair sample.
func (q *Queue) Released() float64 { return q.released }

// Releases counts the times that rows were given up.
func (q *Queue) Releases() int { return q.releases }

// releaseReserve hands the upper half of the reserve to selection whenever it has nothing else left.
// The thresholds stay, so that images added later supply audits again.
func (q *Queue) releaseReserve() {
	for q.starved() {
		draws := q.unaskedDraws()
		if len(draws) == 0 {
			return
		}
		q.releaseFrom(draws[len(draws)/2])
	}
}

// ThinReserve releases the upper half of the unasked audit images once they outnumber the other open ones.
// It suits a grid, whose screens would otherwise run short before every release.
func (q *Queue) ThinReserve() {
	if draws := q.unaskedDraws(); q.mayRelease() && len(draws) > max(q.open, thinnestReserve) {
		q.releaseFrom(draws[len(draws)/2])
	}
}

func (q *Queue) unaskedDraws() (draws []float64) {
	for _, row := range q.ReservedRows() {
		if q.free(row) {
			draws = append(draws, q.draws[row])
		}
	}
	slices.Sort(draws)
	return draws
}

func (q *Queue) releaseFrom(cut float64) {
	for _, row := range q.ReservedRows() {
		if q.draws[row] >= cut {
			q.draws[row] = 1
		}
	}
	q.released = cut
	q.releases++
	q.shrinkReserve()
}

// KeepReserve stops releases, for as long as the model answers for rows that are done. The reserve is then asked as audits.
func (q *Queue) KeepReserve(keep bool) { q.keepsReserve = keep }

func (q *Queue) mayRelease() bool {
	return !q.growing && !q.only && !q.keepsReserve && q.checkingAudit() < 0
}

func (q *Queue) starved() bool { return q.open == 0 && len(q.ready) == 0 && q.mayRelease() }

func (q *Queue) shrinkReserve() {
	for i := range q.batches {
		q.batches[i].reserve = slices.DeleteFunc(q.batches[i].reserve, func(row int) bool {
			q.refresh(row)
			return !q.inReserve(row)
		})
	}
}
