package e2e

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
)

type receipt struct {
	Action  int
	LeftOut []int `json:"left_out"`
}

// Say answers on a lease, and returns the action.
func (c *client) Say(on *task, answers object) int {
	c.t.Helper()
	var stored receipt
	c.Post("/labels", object{"lease": on.Lease, "answers": answers, "next": false}, &stored)
	return stored.Action
}

// Act stores one label without a lease, and returns the action.
func (c *client) Act(kind string, image int, answers object) int {
	c.t.Helper()
	var stored receipt
	c.Post("/actions", object{"kind": kind, "labels": []object{{"image": image, "answers": answers}}}, &stored)
	return stored.Action
}

// TakeBack undoes an action, and returns the undo.
func (c *client) TakeBack(action int) int {
	c.t.Helper()
	var stored receipt
	c.Post(fmt.Sprintf("/actions/%d/undo", action), nil, &stored)
	return stored.Action
}

// ExpectCells requires these columns of an export to hold these rows, with their cells joined by spaces.
func (c *client) ExpectCells(format, columns string, want ...string) {
	c.t.Helper()
	table, err := csv.NewReader(strings.NewReader(string(c.Do("GET", "/export?format="+format, nil).Body))).ReadAll()
	check(c.t, err)
	var got []string
	for _, row := range table[1:] {
		var cells []string
		for name := range strings.FieldsSeq(columns) {
			if at := slices.Index(table[0], name); at >= 0 && row[at] != "" {
				cells = append(cells, row[at])
			}
		}
		got = append(got, strings.Join(cells, " "))
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("%s has %q under %s, want %q", format, got, columns, want)
	}
}

func (c *client) exclude(name string) {
	var team struct {
		People []struct {
			ID   int
			Name string
		}
	}
	c.Get("/people", &team)
	for _, person := range team.People {
		if person.Name == name {
			c.Call("PATCH", fmt.Sprint("/people/", person.ID), object{"excluded": true}, nil)
		}
	}
}

func TestSavedAnswersThatAreSentBackStayTheirAuthors(t *testing.T) {
	s := serve(t, 1, speciesFlag)
	a, b := s.Client("A"), s.Client("B")
	a.Say(a.Next(), object{"species": "fox"})
	s.Admin.Post("/questions", object{"name": "age", "kind": "slider", "max": 60}, nil)
	b.Say(b.Next(), object{"species": "fox", "age": 7})
	s.Admin.ExpectCells("labels", "annotator species age", "A fox", "B 7")
	s.Admin.ExpectCells("csv", "species species_annotator age age_annotator", "fox A 7 B")
	s.Admin.exclude("A")
	s.Admin.ExpectCells("csv", "annotator species age", "B 7")
}

func TestARulingCoversTheQuestionsThatItNames(t *testing.T) {
	s := serve(t, 1, speciesFlag, ageFlag)
	s.Admin.Act("correction", 1, object{"species": "fox", "age": 10})
	for _, name := range []string{"B", "C"} {
		s.Client(name).Act("correction", 1, object{"species": "deer", "age": 50})
	}
	before := s.Run("export")
	ruling := s.Admin.Act("settle", 1, object{"species": "fox"})
	s.Admin.ExpectCells("csv", "species age", "fox 50")
	s.Admin.ExpectCells("labels", "annotator species age settled", "admin 10 false", "B deer 50 false", "C deer 50 false", "admin fox true")

	// A double click is one ruling, which one undo takes back.
	if again := s.Admin.Act("settle", 1, object{"species": "fox"}); again != ruling {
		t.Errorf("a repeat became action %d after %d", again, ruling)
	}
	s.Admin.TakeBack(ruling)
	if after := s.Run("export"); after != before {
		t.Errorf("after the undo:\n%s\nbefore:\n%s", after, before)
	}
}

func TestTheLastWordOnALeaseStands(t *testing.T) {
	s := serve(t, 1, speciesFlag)
	lease := s.Admin.Next()
	fox := object{"species": "fox"}
	first := s.Admin.Say(lease, fox)
	s.Admin.Say(lease, object{"species": "deer"})
	if reply := s.Admin.Do("POST", fmt.Sprintf("/actions/%d/undo", first), nil); reply.Status != 409 {
		t.Errorf("undoing a replaced answer gave %d %s", reply.Status, reply.Body)
	}
	third := s.Admin.Say(lease, fox)
	s.Admin.ExpectCells("csv", "species", "fox")
	if resent := s.Admin.Say(lease, fox); resent != third {
		t.Errorf("a resend became action %d after %d", resent, third)
	}

	// A second tab knows the action, but not that the first has undone and redone it.
	s.Admin.TakeBack(s.Admin.TakeBack(third))
	s.Admin.TakeBack(third)
	s.Admin.ExpectCells("csv", "species", "deer")
	s.Admin.Say(lease, fox)
	s.Admin.ExpectCells("csv", "species", "fox")

	keyed := object{"lease": lease.Lease, "key": "k", "answers": fox, "next": false}
	s.Admin.Post("/labels", keyed, nil)
	s.Admin.Say(lease, object{"species": "hare"})
	s.Admin.Post("/labels", keyed, nil)
	s.Admin.ExpectCells("csv", "species", "hare")
}

func TestABurstLeavesOutFramesThatWereTakenMeanwhile(t *testing.T) {
	s := newBurstProject(t).Serve(speciesFlag).withoutAudits()
	shown := s.Admin.Next()
	var sequence struct{ Burst []struct{ ID int } }
	s.Admin.Get(fmt.Sprintf("/images/%d/sequence", shown.Image.ID), &sequence)
	labels := []object{{"image": shown.Image.ID, "answers": object{"species": "hare"}}}
	for _, frame := range sequence.Burst {
		labels = append(labels, object{"image": frame.ID, "answers": object{"species": "hare"}})
	}
	other := s.Client("B")
	leased := other.Next()
	for !slices.Contains(sequence.Burst, struct{ ID int }{leased.Image.ID}) {
		leased = other.Next()
	}
	labelled := sequence.Burst[slices.IndexFunc(sequence.Burst, func(frame struct{ ID int }) bool { return frame.ID != leased.Image.ID })].ID
	s.Admin.Act("correction", labelled, object{"species": "fox"})

	var stored receipt
	s.Admin.Post("/actions", object{"kind": "burst", "lease": shown.Lease, "labels": labels}, &stored)
	if want := []int{leased.Image.ID, labelled}; len(stored.LeftOut) != 2 || !slices.Contains(stored.LeftOut, want[0]) || !slices.Contains(stored.LeftOut, want[1]) {
		t.Errorf("left out %v, want %v", stored.LeftOut, want)
	}
	if export := s.Run("export"); strings.Count(export, ",fox,") != 1 || strings.Count(export, ",hare,") != len(labels)-2 {
		t.Errorf("got\n%s", export)
	}
}

func TestAPointThatIsAddedIsAskedOfLabelledImages(t *testing.T) {
	s := serve(t, 1, poseFlag)
	a := s.Client("A")
	a.Say(a.Next(), object{"pose": object{"nose": []int{1, 2}, "tail": nil}})
	s.Admin.Act("settle", 1, object{"pose": object{"nose": []int{3, 4}, "tail": nil}})
	s.Admin.Call("PATCH", "/questions/1", object{"points": []string{"nose", "tail", "ear"}}, nil)
	again := a.Next()
	if again == nil {
		t.Fatal("the image did not come back")
	}
	a.Say(again, object{"pose": object{"nose": []int{9, 9}, "tail": nil, "ear": []int{5, 6}}})
	s.Admin.ExpectCells("csv", "nose_x tail_x ear_x", "3 5")
	if a.Next() != nil {
		t.Error("it came back once more")
	}
}

func TestAFormerNameCanBeANewClass(t *testing.T) {
	s := serve(t, 2, speciesFlag)
	s.Admin.Act("correction", 1, object{"species": "fox"})
	s.Admin.Call("PATCH", "/questions/1/classes/2", object{"name": "red fox"}, nil)
	var added struct{ ID int }
	s.Client("A").Post("/questions/1/classes", object{"name": "fox"}, &added)
	s.Admin.Act("correction", 2, object{"species": object{"id": added.ID}})
	if export := s.Run("export"); strings.Count(export, ",red fox,") != 1 || strings.Count(export, ",fox,") != 1 {
		t.Errorf("got\n%s", export)
	}
}

func TestUndoingAnImportKeepsWhatOthersHaveUsed(t *testing.T) {
	s := serve(t, 2, speciesFlag, ageFlag)
	questions := func() string { return string(s.Admin.Do("GET", "/questions", nil).Body) }
	before := questions()
	var imported receipt
	s.Admin.Post("/import?extend=true&classes=species&slider=age&classes=sex", "file_name,species,age,sex\n"+s.Admin.Next().Image.FileName+",boar,99,m\n", &imported)
	extended := questions()
	undo := s.Admin.TakeBack(imported.Action)
	if got := questions(); got != before {
		t.Errorf("after the undo the questions are\n%s, want\n%s", got, before)
	}
	s.Admin.TakeBack(undo)
	if got := questions(); got != extended {
		t.Errorf("after the redo the questions are\n%s, want\n%s", got, extended)
	}

	s.Client("B").Act("correction", 1, object{"species": "boar"})
	s.Admin.TakeBack(imported.Action)
	s.Admin.ExpectCells("labels", "annotator species age sex", "B boar")
	if got := questions(); strings.Contains(got, `"sex"`) || !strings.Contains(got, `"max":60`) {
		t.Errorf("the questions are %s", got)
	}
}

func TestARevokedAdminStaysRevoked(t *testing.T) {
	s := serve(t, 1, speciesFlag)
	annotator := s.Client("A")
	var invited struct{ Promoted bool }
	s.Admin.Post("/people", object{"name": "A", "role": "admin"}, &invited)
	if reply := annotator.Do("GET", "/people", nil); !invited.Promoted || reply.Status != 401 {
		t.Errorf("promoted: %v; the annotator's token gave %d", invited.Promoted, reply.Status)
	}
	lead := s.Client("A", "--admin")
	s.Run("revoke", "admin")
	s.Stop()
	s.Launch()
	eventually(t, "the server", func() bool { return strings.Contains(s.Log(), "no longer an admin") })
	var team struct{ People []struct{ Revoked bool } }
	if lead.Get("/people", &team); !team.People[0].Revoked || linkPattern.MatchString(s.Log()) {
		t.Errorf("the people are %+v, and the server said\n%s", team, s.Log())
	}
}
