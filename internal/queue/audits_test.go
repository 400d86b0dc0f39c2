package queue

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func addBatch(q *Queue, rows int) {
	const index = 1
	random := rand.New(rand.NewPCG(index, 7))
	q.ReserveBatch(index, rows, false)
	for range rows {
		q.AddTo(index, random.Float64())
	}
}

// work answers n tasks, and returns their leases.
func work(q *Queue, n int) (leases []Lease) {
	for range n {
		lease, _ := take(q, 1, start)
		q.SetState(lease.Row, Done)
		q.SetAudited(lease.Row, lease.Kind == Audit)
		leases = append(leases, lease)
	}
	return leases
}

func TestANewBatchIsAuditedBeforeAnythingElse(t *testing.T) {
	q := newQueue(1000, true)
	work(q, 100)
	addBatch(q, 900)
	if needed := q.BatchCounts(1).Needed; needed != newBatchAudits {
		t.Errorf("%d audits are needed", needed)
	}
	for i, lease := range work(q, newBatchAudits) {
		if lease.Kind != Audit || lease.Row < 1000 {
			t.Fatalf("task %d is %+v", i, lease)
		}
	}
	if lease := work(q, 1)[0]; lease.Kind != Chosen {
		t.Errorf("after the check came %+v", lease)
	}
	if counts := q.BatchCounts(1); counts.Needed != 0 || counts.Open != 900-newBatchAudits {
		t.Errorf("got %+v", counts)
	}
}

func TestASmallNewBatchOfAHugeProjectCanBeChecked(t *testing.T) {
	q := newQueue(100_000, true)
	addBatch(q, 60)
	if counts := q.BatchCounts(1); counts.Needed < MinAudits {
		t.Errorf("got %+v", counts)
	}
}

func TestNoAuditsMeansNoneForANewBatchEither(t *testing.T) {
	q := newQueue(100, true)
	q.PaceAudits(new(0.0), 0)
	addBatch(q, 500)
	if lease := work(q, 1)[0]; lease.Kind != Chosen {
		t.Errorf("got %+v", lease)
	}
}

func TestAVerificationDrawsBatchesByTheirOpenRows(t *testing.T) {
	q := newQueue(6000, true)
	work(q, 50)
	addBatch(q, 2000)
	// The check puts the new batch far ahead in order of draw.
	work(q, newBatchAudits)
	q.SetAuditsOnly(true)
	fromNew := 0
	for _, lease := range work(q, 120) {
		if lease.Row >= 6000 {
			fromNew++
		}
	}
	if fromNew < 20 || fromNew > 40 {
		t.Errorf("%d of 120 audits came from a quarter of the images", fromNew)
	}
}

func TestExtraAuditsComeFirstAndReturnToSelectionWhenDropped(t *testing.T) {
	q := newQueue(100, false)
	q.SetExtraAudits([]int{70, 30, 50})
	leases := work(q, 2)
	if got := []int{leases[0].Row, leases[1].Row}; !slices.Equal(got, []int{70, 30}) || leases[0].Kind != Audit || q.Selectable(50) {
		t.Errorf("got %+v", leases)
	}
	q.SetExtraAudits(nil)
	if !q.Selectable(50) || q.AuditDue() {
		t.Error("a dropped audit is still kept back")
	}
}

func TestEveryPreferredRowThatIsCountedIsAskedNext(t *testing.T) {
	q := newQueue(20, false)
	held, _ := take(q, 2, start)
	q.Offer(q.Request(start, 0), []int{7})
	q.SetState(9, Done)
	queued := q.Prefer([]int{held.Row, 9, 12, 7, 15, 16}, 3)
	var asked []int
	for _, lease := range work(q, queued) {
		asked = append(asked, lease.Row)
	}
	if !slices.Equal(asked, []int{12, 7, 15}) {
		t.Errorf("got %v", asked)
	}
}
