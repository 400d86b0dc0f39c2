package question

import (
	"fmt"
	"slices"
	"testing"
)

func init() {
	kindSamples[Tags] = kindSample{`[]`, `["walking", {"id": 1}]`, []string{`"feeding"`, `["flying"]`, `[null]`, `[1]`, `{}`}}
}

func TestEachTagIsVotedOnByItself(t *testing.T) {
	q := exampleOf(t, Tags)
	feeding := mustAnswer(t, q, `["feeding"]`)
	walking := mustAnswer(t, q, `["walking"]`)
	both := mustAnswer(t, q, `["walking", "feeding", "walking"]`)
	if got := q.Combine([]Answer{feeding, walking, both}); !got.Equal(both) {
		t.Errorf("two of three for each gave %+v", got)
	}
	if got := q.Combine([]Answer{walking, feeding}); !got.Equal(walking) {
		t.Errorf("a tie gave %+v, and not the oldest", got)
	}
}

func TestATagAddedLaterIsUnanswered(t *testing.T) {
	q := exampleOf(t, Tags)
	early := mustAnswer(t, q, `["feeding"]`)
	young, _ := q.AddClass("young")
	late := mustAnswer(t, q, `["feeding", "young"]`)
	if q.Whole(early) || q.Conflict(early, late, sampleImage) || len(q.Misses(nil, late, early)) > 0 {
		t.Error("the early answer is taken to say that the animal is not young")
	}
	if got := q.Combine([]Answer{early, early, late}); !got.Equal(late) {
		t.Errorf("those who were not asked outvote the one who was: %+v", got)
	}
	if err := q.MergeClass(young, 1); err != nil {
		t.Fatal(err)
	}
	if !q.Whole(early) || !slices.Equal(q.Current(late).Tags, []ClassID{1}) {
		t.Errorf("after a merge the answers are %+v and %+v", q.Current(early), q.Current(late))
	}
}

func TestManyOddlyNamedTagsSurviveCellsAndCheckpoints(t *testing.T) {
	q := &Question{ID: 1, Name: "marks", Kind: Tags}
	if err := q.Define(`a|b,"say ""hi""","c, d"`); err != nil {
		t.Fatal(err)
	}
	for len(q.Classes) < MaxTags {
		_, _ = q.AppendClass(fmt.Sprint("tag ", len(q.Classes)))
	}
	a := q.WithTags([]ClassID{1, 2, 3, 23, 24, 25, 47, 48, MaxTags})
	if back, err := q.FromCells(q.Cells(a), nil); err != nil || !back.Equal(a) {
		t.Errorf("%v is read back as %+v, %v", q.Cells(a), back, err)
	}
	if back := q.Unpack(q.Pack(nil, Guess{Answer: a})); !back.Equal(a) {
		t.Errorf("it is unpacked as %+v", back)
	}
}

func TestNoneIsNotATag(t *testing.T) {
	q := exampleOf(t, Tags)
	if _, err := q.FromCells([]Cell{{Text: "feeding|None"}}, nil); CodeOf(err) != Invalid {
		t.Errorf("a cell with tags and none gives %v", err)
	}
	_, _ = q.AppendClass("None")
	if CodeOf(Questions{*q}.Validate()) != Invalid {
		t.Error("a tag can be named so that it reads as no tag")
	}
}
