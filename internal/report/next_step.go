package report

import (
	"cmp"
	"fmt"
	"slices"

	"labeler/internal/phrase"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// NextStep is what an admin had best do now.
type NextStep struct {
	Title  string `json:"title"`
	Why    string `json:"why"`
	Action string `json:"action" doc:"The text of a link to path."`
	Path   string `json:"path" doc:"The page on which to do it."`
}

// situation is what the next step depends on.
type situation struct {
	Overview
	auditsOff bool
	// countable says that some question has results.
	countable bool
	// conflicts counts unsettled disagreements, which takes a pass over the labels.
	conflicts func() int
}

// NextStep says what to do next, and why.
func (t *Tracker) NextStep() NextStep {
	questions := t.project.Questions()
	share := t.project.Settings().AuditShare
	return situation{
		Overview:  t.Overview(),
		auditsOff: share != nil && *share == 0,
		countable: slices.ContainsFunc(questions, func(q question.Question) bool { return !q.Traits().HasPoints }),
		conflicts: func() (total int) {
			for _, q := range questions {
				// A question that has just been removed has none.
				found, _ := t.Conflicts(q.ID)
				total += found.Total
			}
			return total
		},
	}.nextStep()
}

func (s situation) nextStep() NextStep {
	status := s.Status
	switch {
	case status.Trouble != "":
		return NextStep{"See to the image folder", "Reading it has stopped: " + status.Trouble + ".", "See the files", "/files"}
	case status.Images == 0 && !status.Embedding:
		return NextStep{"Add some images", "The folder holds none that can be read. Put some in it, and rescan.", "See the files", "/files"}
	case len(s.Questions) == 0:
		return NextStep{"Say what to ask", "Labelling starts once there is a question.", "Set up", "/setup"}
	case status.Labelled == status.Tests && (status.Pending > 0 || status.Embedding):
		why := "You are shown the images that teach the model most. After a few it suggests answers, and you only correct them."
		return NextStep{"Label the first images", why, "Start labelling", "/label"}
	case status.Pending == 0 && !status.Embedding:
		return s.lastStep("No image is left to label.")
	}
	return cmp.Or(s.verifying(), s.measuring(), s.aiming())
}

func (s situation) verifying() NextStep {
	for _, q := range s.Questions {
		if q.Verification != nil && q.Verification.State == Running {
			why := fmt.Sprintf("The model for %s is being verified. Everyone is given random images until there is a verdict.", q.Name)
			return NextStep{"Label the audits", why, "Label audits", "/label"}
		}
	}
	return NextStep{}
}

// measuring asks for labels while a question that matters has no error.
func (s situation) measuring() NextStep {
	for _, q := range s.watched() {
		switch {
		case q.Error != nil:
		case s.auditsOff:
			why := "Audits are off, so nothing says how good the model is. They are random images that you label without a suggestion."
			return NextStep{"Turn audits on, to measure the model", why, "Change the settings", "/questions"}
		case q.Measured >= q.Needed:
			why := "Images have joined the project, and the model may do worse on them. A few random ones will tell."
			return NextStep{"Check the new images", why, "Label audits", "/label"}
		default:
			why := fmt.Sprintf("Some of the images that you are shown are audits: drawn at random, to measure the model. "+
				"Its error on %s is known after %d of them, and you have labelled %d.", q.Name, q.Needed, q.Measured)
			return keepLabelling(why)
		}
	}
	return NextStep{}
}

// watched returns the questions that have a target, or all if none has.
func (s situation) watched() []Summary {
	aimed := slices.DeleteFunc(slices.Clone(s.Questions), func(q Summary) bool { return q.Target == 0 })
	if len(aimed) == 0 {
		return s.Questions
	}
	return aimed
}

// aiming takes the questions to their targets. Labelling comes before verifying, which further labels would outdate.
func (s situation) aiming() NextStep {
	var verify NextStep
	for _, q := range s.watched() {
		dashboard := fmt.Sprintf("/dashboard#%d", q.ID)
		switch {
		case q.Target == 0:
			why := "The model’s error has been measured. Set the error that you can accept, and you will be told when to stop labelling."
			return NextStep{"Decide how good is good enough", why, "Set a target", dashboard}
		case q.Verification != nil && q.Verification.State == Met && q.Verification.Target <= q.Target:
		case q.Forecast.Outlook == stats.LooksMet:
			why := fmt.Sprintf("The target for %s looks met. A curve that is watched can look good by luck, so test it on fresh audits.", q.Name)
			verify = cmp.Or(verify, NextStep{"Verify, then stop", why, "Go to the dashboard", dashboard})
		case q.Forecast.Outlook == stats.Flattened:
			why := fmt.Sprintf("The error on %s has stopped falling, short of its target. Wrong labels are a common cause.", q.Name)
			return NextStep{"Look for mistakes", why, "Review the labels", "/review"}
		case q.Forecast.Outlook == stats.Close:
			return keepLabelling(fmt.Sprintf("The target for %s may be met, but it takes more audits to tell.", q.Name))
		default:
			return keepLabelling(fmt.Sprintf("The model is still short of its target for %s. The dashboard says how far.", q.Name))
		}
	}
	if verify.Path != "" {
		return verify
	}
	return s.lastStep("The model has met its target, so it can answer for the rest.")
}

func keepLabelling(why string) NextStep { return NextStep{"Keep labelling", why, "Label", "/label"} }

func (s situation) lastStep(why string) NextStep {
	if conflicts := s.conflicts(); conflicts > 0 {
		why += fmt.Sprintf(" People disagree on %s, and your ruling settles each.", phrase.Count(conflicts, "answer"))
		return NextStep{"Settle the disagreements", why, "Review them", "/review"}
	}
	if s.countable {
		return NextStep{"Take your results", why + " Results has the counts and means, and Export a row for each image.", "See the results", "/results"}
	}
	return NextStep{"Export the points", why, "Export", "/export"}
}
