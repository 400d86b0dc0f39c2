package question

// The endings of the columns that say where a predicted answer came from, and how sure the model is of it.
const (
	SourceSuffix     = "_source"
	ConfidenceSuffix = "_confidence"
	SDSuffix         = "_sd"
)

// Cell is a value in a table: text, or a number if IsNumber. The zero Cell is empty.
// A kind that has classes fills its answer's cells with text, and the others with numbers.
type Cell struct {
	Text     string
	Number   float64
	IsNumber bool
}

// NumberCell returns a cell that holds a number.
func NumberCell(value float64) Cell { return Cell{Number: value, IsNumber: true} }

// ClassFinder returns the class that a file means by a name, which it may add to the question.
type ClassFinder func(name string) (ClassID, error)

// Columns names the columns that hold the question's answer.
func (q *Question) Columns() []string { return q.rules().columns(q) }

// Cells returns an answer with a cell for each of Columns. All are empty
// for "can't tell" and for hidden points, which a table must say elsewhere.
func (q *Question) Cells(a Answer) []Cell {
	if a.CantTell {
		return make([]Cell, len(q.Columns()))
	}
	return q.rules().cells(q, a)
}

// FromCells is the inverse of Cells, for cells that are not all empty. A nil classID
// takes only the classes that q has. Ranges are left to Check.
func (q *Question) FromCells(cells []Cell, classID ClassFinder) (Answer, error) {
	if classID == nil {
		classID = q.findClass
	}
	answer, err := q.rules().fromCells(q, cells, classID)
	answer.Question = q.ID
	return answer, err
}

// DoubtColumns names the columns that say how sure the model is of its answer.
func (q *Question) DoubtColumns() []string { return q.rules().doubtColumns(q) }

// DoubtCells returns a cell for each of DoubtColumns.
func (q *Question) DoubtCells(guess Guess) []Cell { return q.rules().doubtCells(q, guess) }
