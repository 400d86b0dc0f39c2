package exchange

import (
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"labeler/internal/db"
	"labeler/internal/expect"
	"labeler/internal/question"
	"labeler/migrations"
)

// version1 is a project as format version 1 stored it. Each row is all that its person then said of its image.
const version1 = `
INSERT INTO people (id, name, role) VALUES (1, 'A', 'admin'), (2, 'B', 'annotator'), (3, 'C', 'annotator'), (4, 'D', 'annotator');
INSERT INTO documents VALUES
	('settings', 1, '{"excluded":[4]}'),
	('questions', 1, '[{"id":1,"name":"species","kind":"classes","classes":[{"id":1,"name":"deer"},{"id":2,"name":"fox"},{"id":3,"name":"vixen","merged_into":2}]},{"id":2,"name":"age","kind":"slider","max":60}]');
INSERT INTO labels (action_id, image_id, person_id, at, purpose, settles, unnameable, answers) VALUES
	-- A tie that an undo has flipped, since it stored A's fox again.
	(1, 1, 1, 1000, 'training', 0, 0, '[{"question":1,"class":2}]'),
	(2, 1, 2, 2000, 'training', 0, 0, '[{"question":1,"class":1}]'),
	(3, 1, 1, 3000, 'training', 1, 0, '[{"question":1,"class":1}]'),
	(4, 1, 1, 4000, 'training', 0, 0, '[{"question":1,"class":2}]'),
	-- An answer that was added and undone.
	(5, 2, 1, 5000, 'training', 0, 0, '[{"question":1,"class":3}]'),
	(6, 2, 1, 6000, 'training', 0, 0, '[{"question":1,"class":3},{"question":2,"value":9}]'),
	(7, 2, 1, 7000, 'training', 0, 0, '[{"question":1,"class":3}]'),
	-- A label that was undone, and one of an excluded person.
	(8, 3, 2, 8000, 'training', 0, 1, 'null'),
	(9, 3, 2, 9000, 'training', 0, 0, 'null'),
	(10, 3, 4, 10000, 'training', 0, 0, '[{"question":1,"class":1}]'),
	-- The first person is outvoted.
	(11, 4, 1, 11000, 'training', 0, 0, '[{"question":1,"class":2},{"question":2,"value":10}]'),
	(12, 4, 2, 12000, 'training', 0, 0, '[{"question":1,"class":1},{"question":2,"value":50}]'),
	(13, 4, 3, 13000, 'training', 0, 0, '[{"question":1,"class":1}]'),
	-- A ruling on one question of two.
	(14, 5, 2, 14000, 'test', 0, 0, '[{"question":1,"class":1},{"question":2,"value":5}]'),
	(15, 5, 1, 15000, 'test', 1, 0, '[{"question":1,"class":2}]');
INSERT INTO actions (id, person_id, kind, key, at)
	SELECT id, person_id, iif(id IN (4, 7, 9), 'undo', 'label'), iif(id IN (4, 7, 9), 'undo ' || (id - 1), NULL), at FROM labels;`

// openVersion1 stores that project without the code that reads it, and opens it.
func openVersion1(t *testing.T) *fixture {
	path := filepath.Join(t.TempDir(), db.FileName)
	old := expect.Must(sql.Open("sqlite", path))(t)
	expect.Must(expect.Must(goose.NewProvider(goose.DialectSQLite3, old, migrations.Files))(t).UpTo(t.Context(), 4))(t)
	expect.Must(old.Exec(version1))(t)
	expect.Must(0, old.Close())(t)

	p := newProject(t, "a.jpg", "b.jpg", "c.jpg", "d.jpg", "e.jpg")
	p.db = expect.Must(db.Open(t.Context(), path))(t)
	t.Cleanup(func() { p.db.Close() })
	return p
}

func TestVersion1KeepsItsExport(t *testing.T) {
	p := openVersion1(t)
	expect.Text(t, p.export("csv", ExportOptions{}), `file_name,species,age,unnameable,source,annotator,labelled_at,captured_at,split
a.jpg,deer,,false,human,B,1970-01-01T00:00:02Z,,pool
b.jpg,fox,,false,human,A,1970-01-01T00:00:07Z,,pool
d.jpg,deer,30,false,human,A,1970-01-01T00:00:11Z,,pool
e.jpg,fox,5,false,human,A,1970-01-01T00:00:15Z,,test
`)
	expect.Text(t, p.export("labels", ExportOptions{}), `file_name,species,age,unnameable,source,annotator,labelled_at,captured_at,split,settled
a.jpg,deer,,false,human,B,1970-01-01T00:00:02Z,,pool,false
a.jpg,fox,,false,human,A,1970-01-01T00:00:04Z,,pool,false
b.jpg,fox,,false,human,A,1970-01-01T00:00:07Z,,pool,false
d.jpg,fox,10,false,human,A,1970-01-01T00:00:11Z,,pool,false
d.jpg,deer,50,false,human,B,1970-01-01T00:00:12Z,,pool,false
d.jpg,deer,,false,human,C,1970-01-01T00:00:13Z,,pool,false
e.jpg,deer,5,false,human,B,1970-01-01T00:00:14Z,,test,false
e.jpg,fox,,false,human,A,1970-01-01T00:00:15Z,,test,true
`)
	if report := p.load(p.export("csv", ExportOptions{})); report.Unchanged != 4 {
		t.Errorf("its own export: %v", report.Summary)
	}
}

func TestVersion1LabelsAreCompletedOneAnswerAtATime(t *testing.T) {
	p := openVersion1(t)
	recent := expect.Must(p.db.LatestLabelling(t.Context(), 1, 10))(t)
	if len(recent) != 4 || recent[2].ID != 5 {
		t.Errorf("what was undone then is offered again: %+v", recent)
	}
	age := question.Verdict{Answers: question.Answers{{Question: 2, Value: 3}}}
	label := question.Label{Image: 2, Person: 1, At: time.Unix(20, 0), Purpose: question.Training, Verdict: age}
	expect.Must(p.db.Append(t.Context(), db.Action{Person: 1}, []question.Label{label}))(t)
	statements := p.ledger().Statements(2)
	if len(statements) != 2 || statements[0].At.Unix() != 7 || statements[1].At.Unix() != 20 {
		t.Errorf("got %+v", statements)
	}
}
