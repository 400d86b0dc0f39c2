package queue

import (
	"slices"
	"time"

	"labeler/internal/question"
)

// The default pace of audits.
const (
	earlyAudits     = 100
	earlyAuditShare = 0.2
	laterAuditShare = 0.1
)

const (
	// MinAudits is the fewest audits that say anything of a batch.
	MinAudits = 10
	// newBatchAudits is how many a later batch gets before anything else is asked.
	newBatchAudits = 40
)

// audits decides when an audit is due, and which.
type audits struct {
	reserves
	isAudited map[int]bool
	// extra lists the rows that are asked as audits out of turn.
	extra   []int
	isExtra map[int]bool

	share    *float64
	answered int
	only     bool
	owed     float64
}

// PaceAudits sets the share of tasks that are audits, nil for the default, and how many have been answered.
func (q *Queue) PaceAudits(share *float64, answered int) {
	q.share = share
	q.answered = answered
}

// SetAuditsOnly has every task be an audit, for as long as there are any. Each comes from
// a batch drawn in proportion to its open rows, so that together they need no weights.
func (q *Queue) SetAuditsOnly(only bool) { q.only = only }

// SetAudited records whether a row has been answered as an audit.
func (q *Queue) SetAudited(row int, audited bool) {
	switch b := &q.batches[q.batchOf[row]]; {
	case audited == q.isAudited[row]:
	case audited:
		if q.isAudited == nil {
			q.isAudited = map[int]bool{}
		}
		q.isAudited[row] = true
		b.audited++
	default:
		delete(q.isAudited, row)
		b.audited--
	}
}

// SetExtraAudits has rows asked as audits, in order and before the model's picks, in place of those set so far.
func (q *Queue) SetExtraAudits(rows []int) {
	before := q.extra
	q.extra = slices.Clone(rows)
	q.isExtra = make(map[int]bool, len(rows))
	for _, row := range rows {
		q.isExtra[row] = true
		q.dropPick(row)
	}
	for _, row := range slices.Concat(before, rows) {
		q.refresh(row)
	}
}

// BatchCounts is how far a batch has been labelled and checked.
type BatchCounts struct {
	Rows, Open, Audited int
	// Waiting counts its open audit images, and Needed those of them that it takes to check the batch.
	Waiting, Needed int
}

// BatchCounts counts a batch.
func (q *Queue) BatchCounts(index int) BatchCounts {
	if index >= len(q.batches) {
		return BatchCounts{}
	}
	b := &q.batches[index]
	counts := BatchCounts{Rows: b.rows, Open: b.open, Audited: b.audited}
	for _, row := range b.reserve {
		if q.states[row] == Open {
			counts.Waiting++
		}
	}
	counts.Needed = min(q.shortfall(index), counts.Waiting)
	return counts
}

// shortfall is how many audits a batch lacks. The first is spared the longer check,
// since the model has learnt from it and its audits come in from the start.
func (q *Queue) shortfall(index int) int {
	if index == 0 {
		return max(0, MinAudits-q.batches[index].audited)
	}
	return max(0, newBatchAudits-q.batches[index].audited)
}

// AuditDue reports whether the next task should be an audit.
func (q *Queue) AuditDue() bool {
	// The allowance covers rounding: nine ninths must make one audit.
	return q.only || q.owed >= 1-1e-9 || q.checkingAudit() >= 0 || q.extraAudit() >= 0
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
	if row := q.skippedByOthers(person, true); row >= 0 {
		return row
	}
	if q.only {
		return q.proportionalAudit()
	}
	if row := q.checkingAudit(); row >= 0 {
		return row
	}
	if row := q.extraAudit(); row >= 0 {
		return row
	}
	return q.lowestFree(q.ReservedRows())
}

// checkingAudit returns the next audit of the newest batch that lacks some, or -1.
func (q *Queue) checkingAudit() int {
	if len(q.batches) < 2 || q.share != nil && *q.share == 0 {
		return -1
	}
	for index := range slices.Backward(q.batches) {
		if q.shortfall(index) == 0 {
			continue
		}
		if row := q.lowestFree(q.batches[index].reserve); row >= 0 {
			return row
		}
	}
	return -1
}

func (q *Queue) extraAudit() int {
	if i := slices.IndexFunc(q.extra, q.free); i >= 0 {
		return q.extra[i]
	}
	return -1
}

// proportionalAudit returns the next audit of a batch drawn by its open rows, or -1.
func (q *Queue) proportionalAudit() int {
	chosen := -1
	open := 0
	for i := range q.batches {
		b := &q.batches[i]
		if row := q.lowestFree(b.reserve); row >= 0 {
			open += b.open
			if chosen < 0 || q.random.IntN(open) < b.open {
				chosen = row
			}
		}
	}
	return chosen
}

func (q *Queue) lowestFree(rows []int) int {
	lowest := -1
	for _, row := range rows {
		if (lowest < 0 || q.draws[row] < q.draws[lowest]) && q.free(row) {
			lowest = row
		}
	}
	return lowest
}
