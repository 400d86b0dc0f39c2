package queue

import (
	"slices"
	"time"

	"labeler/internal/question"
)

// The default pace of audits, and how many images are kept back for them.
const (
	earlyAudits     = 100
	earlyAuditShare = 0.2
	laterAuditShare = 0.1
	maxReserveShare = 0.2
	maxReserved     = 1500
	thinnestReserve = 10
)

// audits keeps a uniform sample of the images from selection: those whose draw
// is below a threshold. Lowering the threshold leaves the sample uniform.
type audits struct {
	threshold float64
	reserve   []int
	// growing says that more rows are on their way, so an empty pool is no reason to give up the reserve.
	growing bool
	// released is the draw from which rows were last given up to selection, or 0.
	released float64

	share    *float64
	answered int
	only     bool
	owed     float64
}

// Reserve keeps back audit images for a collection of the given size, and says
// whether rows are still to be added. The reserved share never rises once there
// are rows, since selection may have taken images above it.
func (q *Queue) Reserve(images int, growing bool) {
	q.growing = growing
	share := min(maxReserveShare, maxReserved/float64(images))
	if q.Len() == 0 {
		q.threshold = share
	} else if share < q.threshold {
		q.threshold = share
		q.shrinkReserve()
	}
}

// Threshold returns the draw below which images are reserved.
func (q *Queue) Threshold() float64 { return q.threshold }

// Reserved reports whether a row is kept from selection.
func (q *Queue) Reserved(row int) bool { return q.draws[row] < q.threshold }

// ReservedRows returns the reserved rows, done or not.
func (q *Queue) ReservedRows() []int { return slices.Clone(q.reserve) }

// PaceAudits sets the share of tasks that are audits, nil for the default, and how many have been answered.
func (q *Queue) PaceAudits(share *float64, answered int) { q.share, q.answered = share, answered }

// SetAuditsOnly has every task be an audit, for as long as there are any.
func (q *Queue) SetAuditsOnly(only bool) { q.only = only }

// AuditDue reports whether the next task should be an audit.
func (q *Queue) AuditDue() bool {
	// The allowance covers rounding: nine ninths must make one audit.
	return q.only || q.owed >= 1-1e-9
}

// TakeAudit is Take for someone who labels by other means: it gives an audit if one is due, and nothing otherwise.
func (q *Queue) TakeAudit(person question.PersonID, now time.Time) (Lease, Outcome) {
	q.expire(now)
	if !q.AuditDue() || q.nextAudit(person) < 0 {
		return Lease{}, Nothing
	}
	return q.Take(person, now)
}

// CountScreen counts a grid screen as one task in the pace of audits.
func (q *Queue) CountScreen() { q.pace(Screen) }

func (q *Queue) pace(kind Kind) {
	if kind == Audit {
		q.owed = max(q.owed-1, 0)
		return
	}
	share := earlyAuditShare
	if q.share != nil {
		share = *q.share
	} else if q.answered >= earlyAudits {
		share = laterAuditShare
	}
	// The cap keeps a spell without audit images from being repaid all at once.
	q.owed = min(q.owed+share/(1-share), 2)
}

// nextAudit prefers an audit that someone else skipped, so that hard images stay in the sample.
func (q *Queue) nextAudit(person question.PersonID) int {
	lowest := q.skippedByOthers(person, true)
	if lowest >= 0 {
		return lowest
	}
	for _, row := range q.reserve {
		if (lowest < 0 || q.draws[row] < q.draws[lowest]) && q.free(row) {
			lowest = row
		}
	}
	return lowest
}

// Released returns the draw from which reserved rows were last given up to selection, or 0.
// After a restart, add those rows with a draw of 1: what selection left of them is no fair sample.
func (q *Queue) Released() float64 { return q.released }

// releaseReserve hands the upper half of the reserve to selection whenever it has nothing else left.
// The threshold stays, so that images added later supply audits again.
func (q *Queue) releaseReserve() {
	for cut := q.threshold / 2; q.starved() && slices.ContainsFunc(q.reserve, q.free); cut /= 2 {
		q.releaseFrom(cut)
	}
}

// ThinReserve releases the upper half of the unasked audit images once they outnumber the other open ones.
// It suits a grid, whose screens would otherwise run short before every release.
func (q *Queue) ThinReserve() {
	var draws []float64
	for _, row := range q.reserve {
		if q.free(row) {
			draws = append(draws, q.draws[row])
		}
	}
	if !q.growing && !q.only && len(draws) > max(q.open, thinnestReserve) {
		slices.Sort(draws)
		q.releaseFrom(draws[len(draws)/2])
	}
}

func (q *Queue) releaseFrom(cut float64) {
	for _, row := range q.reserve {
		if q.draws[row] >= cut {
			q.draws[row], q.released = 1, cut
		}
	}
	q.shrinkReserve()
}

func (q *Queue) starved() bool { return !q.growing && !q.only && q.open == 0 && len(q.ready) == 0 }

func (q *Queue) shrinkReserve() {
	q.reserve = slices.DeleteFunc(q.reserve, func(row int) bool {
		q.refresh(row)
		return !q.Reserved(row)
	})
}
