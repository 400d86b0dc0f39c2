package ledger

import "slices"

// attribute says who is behind the consensus and each of its answers. It names one person for all where that is true.
func (c *Consensus) attribute(decisions []decision, voices []voice) {
	var latestRuling Source
	for _, d := range decisions {
		if source := d.support[0].Source; source.Ruling && source.Label > latestRuling.Label {
			latestRuling = source
		}
	}
	c.Settled = latestRuling.Ruling
	c.Person = latestRuling.Person
	if !c.Settled {
		c.Person = spokesperson(decisions, voices).person
	}
	c.sources = make([]Source, len(decisions))
	for i, d := range decisions {
		at := slices.IndexFunc(d.support, func(s Statement) bool { return s.Person == c.Person })
		c.sources[i] = d.support[max(at, 0)].Source
		if at < 0 {
			c.Shared = true
		} else if c.sources[i].At.After(c.At) {
			c.At = c.sources[i].At
		}
	}
}

// spokesperson returns the first who supports all the decisions, or else the first who supports any.
func spokesperson(decisions []decision, voices []voice) (first voice) {
	for _, v := range voices {
		supported := 0
		for _, d := range decisions {
			if slices.ContainsFunc(d.support, func(s Statement) bool { return s.Person == v.person }) {
				supported++
			}
		}
		if supported == len(decisions) {
			return v
		}
		if supported > 0 && first.statements == nil {
			first = v
		}
	}
	return first
}

// attributeAsVersion1 keeps the export of an image that nobody has labelled since format version 1:
// it bears the name of the admin who ruled last, or else of the first person, whatever they said.
func (c *Consensus) attributeAsVersion1(voices []voice) {
	named := voices[0].newest()
	for _, v := range voices {
		if v.newest().Ruling {
			named = v.newest()
		}
	}
	c.Person = named.Person
	c.At = named.At
	c.Shared = false
}
