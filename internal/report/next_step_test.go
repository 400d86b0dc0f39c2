package report

import (
	"testing"

	"labeler/internal/project"
	"labeler/internal/stats"
)

func TestTheNextStep(t *testing.T) {
	underWay := project.Status{Images: 100, Labelled: 40, Pending: 60}
	finished := project.Status{Images: 100, Labelled: 100}
	unmeasured := Summary{Needed: 10, Measured: 3}
	measured := Summary{Error: &stats.Band{}}
	aimed := func(outlook stats.Outlook, run *Verification) Summary {
		return Summary{Error: &stats.Band{}, Target: 0.1, Forecast: &stats.Forecast{Outlook: outlook}, Verification: run}
	}
	met := aimed(stats.LooksMet, &Verification{State: Met, Target: 0.1})
	for _, c := range []struct {
		name, want string
		status     project.Status
		questions  []Summary
		conflicts  int
		auditsOff  bool
	}{
		{name: "a drive that is gone", want: "See to the image folder", status: project.Status{Trouble: "gone"}},
		{name: "an empty folder", want: "Add some images"},
		{name: "no questions", want: "Say what to ask", status: underWay},
		{name: "a scan just begun", want: "Label the first images", status: project.Status{Embedding: true}, questions: []Summary{unmeasured}},
		{name: "only a test set", want: "Label the first images", status: project.Status{Images: 9, Labelled: 4, Tests: 4, Pending: 5}, questions: []Summary{unmeasured}},
		{name: "few audits", want: "Keep labelling", status: underWay, questions: []Summary{measured, unmeasured}},
		{name: "no audits", want: "Turn audits on, to measure the model", status: underWay, questions: []Summary{unmeasured}, auditsOff: true},
		{name: "a new batch", want: "Check the new images", status: underWay, questions: []Summary{{Needed: 10, Measured: 30}}},
		{name: "no target", want: "Decide how good is good enough", status: underWay, questions: []Summary{measured}},
		{name: "one of two targets near", want: "Keep labelling", status: underWay, questions: []Summary{aimed(stats.LooksMet, nil), aimed(stats.MoreLabels, nil)}},
		{name: "a flat curve", want: "Look for mistakes", status: underWay, questions: []Summary{aimed(stats.Flattened, nil)}},
		{name: "a target near", want: "Verify, then stop", status: underWay, questions: []Summary{unmeasured, aimed(stats.LooksMet, nil)}},
		{name: "verifying", want: "Label the audits", status: underWay, questions: []Summary{aimed(stats.Close, &Verification{State: Running})}},
		{name: "a looser target verified", want: "Keep labelling", status: underWay, questions: []Summary{aimed(stats.Close, &Verification{State: Met, Target: 0.2})}},
		{name: "verified", want: "Take your results", status: underWay, questions: []Summary{met}},
		{name: "verified, with conflicts", want: "Settle the disagreements", status: underWay, questions: []Summary{met}, conflicts: 2},
		{name: "all labelled", want: "Take your results", status: finished, questions: []Summary{unmeasured}},
	} {
		s := situation{
			Overview: Overview{Status: c.status, Questions: c.questions}, auditsOff: c.auditsOff, countable: true,
			conflicts: func() int { return c.conflicts },
		}
		if got := s.nextStep(); got.Title != c.want {
			t.Errorf("%s: got %+v, want %q", c.name, got, c.want)
		}
	}
}
