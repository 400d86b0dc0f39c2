package queue

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"labeler/internal/question"
)

var start = time.Unix(1_000_000, 0)

func newQueue(rows int, audits bool) *Queue {
	q, random := New(1), rand.New(rand.NewPCG(1, 2))
	if audits {
		q.Reserve(rows, false)
	}
	for range rows {
		q.Add(random.Float64())
	}
	return q
}

// take drives the queue with a model that always wants the lowest rows.
func take(q *Queue, person question.PersonID, now time.Time) (Lease, bool) {
	request := q.Request(now, 0)
	var rows []int
	for row, ok := range request.Selectable {
		if ok && len(rows) < request.Count {
			rows = append(rows, row)
		}
	}
	q.Offer(request, rows)
	lease, outcome := q.Take(person, now)
	return lease, outcome == Granted
}

func TestLastImageGoesToAnotherWhenItsLeaseEnds(t *testing.T) {
	q := newQueue(1, true)
	if _, ok := take(q, 1, start); !ok {
		t.Fatal("no first lease")
	}
	if _, ok := take(q, 2, start.Add(LeaseTime-time.Second)); ok {
		t.Error("a held image was handed out")
	}
	if _, ok := take(q, 2, start.Add(LeaseTime)); !ok {
		t.Error("an expired lease was kept")
	}
}

func TestSkippedImageGoesToOthersFirstAndBackLast(t *testing.T) {
	q := newQueue(3, false)
	skipped, _ := take(q, 1, start)
	q.Skip(skipped.Row, 1, start)
	if lease, _ := take(q, 2, start); lease.Row != skipped.Row {
		t.Fatalf("the other person got row %d", lease.Row)
	}
	q.Skip(skipped.Row, 2, start)
	var order []int
	for lease, ok := take(q, 1, start); ok; lease, ok = take(q, 1, start) {
		order = append(order, lease.Row)
		q.SetState(lease.Row, Done)
	}
	if !slices.Equal(order, []int{1, 2, 0}) {
		t.Errorf("got %v", order)
	}
}

func TestAuditsArePacedAndTakenInOrderOfDraw(t *testing.T) {
	q := newQueue(5000, true)
	var draws []float64
	for task := 1; task <= 1000; task++ {
		lease, _ := take(q, 1, start)
		if audit := lease.Kind == Audit; audit != q.Reserved(lease.Row) {
			t.Fatalf("task %d: audit is %v for draw %v", task, audit, q.draws[lease.Row])
		} else if audit {
			draws = append(draws, q.draws[lease.Row])
		}
		q.SetState(lease.Row, Done)
		q.PaceAudits(nil, len(draws))
		if task == 500 && len(draws) != 100 {
			t.Errorf("%d audits in 500 tasks", len(draws))
		}
	}
	if len(draws) != 150 || !slices.IsSorted(draws) {
		t.Errorf("%d audits in 1000 tasks, sorted: %v", len(draws), slices.IsSorted(draws))
	}
}

func TestPickIsReplacedAfterOneLabelAnAnnotator(t *testing.T) {
	q := newQueue(10, false)
	take(q, 1, start)
	take(q, 2, start)
	q.Offer(q.Request(start, 0), []int{5})
	q.Learnt(1)
	if request := q.Request(start, 0); request.Count != 0 || !slices.Equal(request.Held, []int{0, 1, 5}) {
		t.Errorf("after one label of two: %+v", request)
	}
	q.Learnt(1)
	if request := q.Request(start, 0); request.Count != 1 || !request.Selectable[5] || !slices.Equal(request.Held, []int{0, 1}) {
		t.Errorf("after two labels: %+v", request)
	}
}

func TestSecondOpinionGoesToSomeoneElse(t *testing.T) {
	q := newQueue(4, false)
	q.SetState(0, Done)
	q.WantSecond(0, 1)
	if lease, _ := take(q, 1, start); lease.Row == 0 {
		t.Error("the first annotator was asked again")
	}
	if lease, _ := take(q, 2, start); lease.Row != 0 || lease.Kind != SecondOpinion {
		t.Errorf("got %+v", lease)
	}
	if lease, _ := take(q, 3, start); lease.Row == 0 {
		t.Error("a third person was asked")
	}
}

func TestEveryImageIsHandedOutAndNeverToTwoPeople(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.IntRange(1, 30).Draw(t, "rows")
		q, now := newQueue(rows, true), start
		var held []Lease
		done := map[int]bool{}
		giveUp := func(t *rapid.T) Lease {
			if len(held) == 0 {
				t.Skip()
			}
			lease := held[0]
			held = held[1:]
			return lease
		}
		t.Repeat(map[string]func(*rapid.T){
			"take": func(t *rapid.T) {
				if lease, ok := take(q, question.PersonID(rapid.IntRange(1, 3).Draw(t, "person")), now); ok {
					if done[lease.Row] || slices.ContainsFunc(held, func(l Lease) bool { return l.Row == lease.Row }) {
						t.Fatalf("row %d is done or held", lease.Row)
					}
					held = append(held, lease)
				}
			},
			"label":   func(t *rapid.T) { row := giveUp(t).Row; done[row] = true; q.SetState(row, Done); q.Learnt(1) },
			"skip":    func(t *rapid.T) { lease := giveUp(t); q.Skip(lease.Row, lease.Person, now) },
			"release": func(t *rapid.T) { lease := giveUp(t); q.Release(lease.Row, lease.Person) },
			"wait":    func(*rapid.T) { now, held = now.Add(LeaseTime), nil },
		})
		now = now.Add(LeaseTime)
		for lease, ok := take(q, 1, now); ok; lease, ok = take(q, 1, now) {
			done[lease.Row] = true
			q.SetState(lease.Row, Done)
		}
		if len(done) != rows {
			t.Fatalf("%d of %d rows were handed out", len(done), rows)
		}
	})
}

func TestImagesAddedAfterTheReserveRanOutSupplyAudits(t *testing.T) {
	q := newQueue(50, true)
	for lease, ok := take(q, 1, start); ok; lease, ok = take(q, 1, start) {
		q.SetState(lease.Row, Done)
	}
	if q.Add(0.15); !q.Reserved(50) {
		t.Errorf("a new image with a low draw is not reserved; released from %v", q.Released())
	}
}

func TestATeamsLabelsGatherWhilePicksLast(t *testing.T) {
	const people, batch = 8, 2
	q := newQueue(100, false)
	if take(q, 1, start); q.CanWait(0) {
		t.Error("the model may wait for one person")
	}
	for person := range question.PersonID(people - 1) {
		take(q, person+2, start)
	}
	offer := func() {
		request := q.Request(start, 0)
		q.Offer(request, []int{90, 91, 92, 93, 94, 95, 96, 97, 98, 99}[:request.Count])
	}
	if offer(); !q.CanWait(batch-1) || q.CanWait(batch) {
		t.Errorf("with all picks ready it may wait for %d labels: %v, and for %d: %v", batch-1, q.CanWait(batch-1), batch, q.CanWait(batch))
	}
	for range batch + 1 {
		q.Take(1, start)
	}
	if q.CanWait(0) {
		t.Error("the model may wait though picks run low")
	}
}

func TestOnlyACrowdGoesOnWithoutAPick(t *testing.T) {
	for people, want := range map[int]Outcome{crowd - 1: Choosing, crowd: Granted} {
		q := newQueue(100, false)
		for person := range question.PersonID(people) {
			q.TakeAny(person+1, start)
		}
		q.Request(start, 0)
		if _, got := q.Take(1, start); got != want {
			t.Errorf("%d people: outcome %d, want %d", people, got, want)
		}
	}
}
