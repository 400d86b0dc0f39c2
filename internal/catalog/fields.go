package catalog

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"labeler/internal/db"
	"labeler/internal/fields"
	"labeler/internal/question"
)

// The documents that hold the fields. The columns may be large, and so are kept apart.
const (
	fieldSettingsDocument = "fields"
	fieldColumnsDocument  = "field-columns"
)

// Fields is the fields and the events of the items, at one moment.
type Fields struct {
	*fields.Set
	// Events groups the items when it is first called, which takes about a second for a million.
	Events func() *fields.Events
	// Tally counts the items with each value of each field, likewise.
	Tally func() map[string]map[string]int

	lastRecord int64
	// reusableUntil, under the fieldStore's lock, keeps a large project from being grouped again for each new file.
	reusableUntil time.Time
}

// Event returns an item's event, or 0 if it is in none.
func (f *Fields) Event(id question.ImageID) int { return f.Events().Of(id) }

// EventItems lists the items of an item's event in the order of capture, or the item alone if it is in none.
func (f *Fields) EventItems(id question.ImageID) []question.ImageID {
	if event := f.Event(id); event != 0 {
		return f.Events().Items(event)
	}
	return []question.ImageID{id}
}

// fieldStore is what the database says of the fields, and the latest Fields made from that.
type fieldStore struct {
	mu       sync.Mutex
	settings db.Followed[fields.Settings]
	columns  db.Followed[[]fields.Column]
	latest   *Fields
}

// Fields returns the fields and events. While files pour into a large project, it may be some seconds old.
func (c *Catalog) Fields() *Fields { return c.fieldsAsOf(time.Now()) }

// CurrentFields is Fields with every file that has been read, whatever that costs.
func (c *Catalog) CurrentFields() *Fields { return c.fieldsAsOf(time.Time{}) }

func (c *Catalog) fieldsAsOf(now time.Time) *Fields {
	c.mu.RLock()
	lastRecord := c.index.lastRecord
	metadata := c.index.metadata
	count := len(c.index.images)
	hasParts := len(c.index.parts) > 0
	c.mu.RUnlock()

	s := &c.fields
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.latest; f != nil && (f.lastRecord == lastRecord || (!now.IsZero() && now.Before(f.reusableUntil))) {
		return f
	}
	f := &Fields{Set: fields.NewSet(s.settings.Value, s.columns.Value, metadata), lastRecord: lastRecord}
	worked := func(start time.Time) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if count > sortedAtOnce {
			f.reusableUntil = time.Now().Add(9 * time.Since(start))
		}
	}
	f.Events = sync.OnceValue(func() *fields.Events {
		defer worked(time.Now())
		if !metadata.Time && !hasParts {
			return f.Set.Events(c.items(0))
		}
		return f.Set.Events(c.items(count))
	})
	f.Tally = sync.OnceValue(func() map[string]map[string]int {
		defer worked(time.Now())
		return f.Set.Tally(c.items(count))
	})
	s.latest = f
	return f
}

// Items yields every item, withdrawn and missing ones too, in the order of their ids.
func (c *Catalog) Items() iter.Seq[question.Image] { return c.items(c.Count()) }

func (c *Catalog) items(count int) iter.Seq[question.Image] {
	return func(yield func(question.Image) bool) {
		for id := range question.ImageID(count) {
			if item, _ := c.Image(id + 1); !yield(item) {
				return
			}
		}
	}
}

// refreshFields takes in what this process or another has stored.
func (c *Catalog) refreshFields(ctx context.Context) error {
	s := &c.fields
	s.mu.Lock()
	defer s.mu.Unlock()
	newSettings, err := s.settings.Refresh(ctx, c.db, fieldSettingsDocument)
	if err != nil {
		return err
	}
	newColumns, err := s.columns.Refresh(ctx, c.db, fieldColumnsDocument)
	if newSettings || newColumns {
		s.latest = nil
		signal(c.changed)
	}
	return err
}

// ChangeFieldSettings edits the names of the folder levels, or the gap between events.
func (c *Catalog) ChangeFieldSettings(ctx context.Context, edit func(*fields.Settings)) error {
	_, err := db.ChangeDocument(ctx, c.db, fieldSettingsDocument, func(settings *fields.Settings) error {
		edit(settings)
		return settings.Validate()
	})
	if err != nil {
		return err
	}
	return c.refreshFields(ctx)
}

// SetFieldTable makes fields of a table's columns, or adds its rows to those fields.
func (c *Catalog) SetFieldTable(ctx context.Context, table fields.Table) error {
	settings := c.Fields().Settings()
	return c.changeColumns(ctx, func(columns *[]fields.Column) (err error) {
		// Files that are still to be read may have any of their own fields.
		*columns, err = fields.NewSet(settings, *columns, fields.Metadata{Camera: true, Time: true, Sequence: true, Detection: true}).Join(table)
		return err
	})
}

// RemoveField forgets a field that came from tables.
func (c *Catalog) RemoveField(ctx context.Context, name string) error {
	return c.changeColumns(ctx, func(columns *[]fields.Column) error {
		at := slices.IndexFunc(*columns, func(column fields.Column) bool { return strings.EqualFold(column.Name, name) })
		if at < 0 {
			return question.Errorf(question.NotFound, "no table gives a field %q", name)
		}
		*columns = slices.Delete(*columns, at, at+1)
		return nil
	})
}

func (c *Catalog) changeColumns(ctx context.Context, change func(*[]fields.Column) error) error {
	if _, err := db.ChangeDocument(ctx, c.db, fieldColumnsDocument, change); err != nil {
		return err
	}
	return c.refreshFields(ctx)
}
