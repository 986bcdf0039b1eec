package policy

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// FormatTOML serialises p, on the named models, as a file that extends base.Name, or as
// a standalone file if base is nil.
func (p *Policy) FormatTOML(base *Policy, modelNames []string) string {
	var text strings.Builder
	if base == nil {
		base = NewEmpty()
	} else {
		line, _ := toml.Marshal(map[string]string{"extends": base.Name}) // encoding a string cannot fail
		text.Write(line)
	}
	if p.ModelNames != nil {
		fmt.Fprintf(&text, "%s = [%s]\n", modelsKey, formatQuoted(p.ModelNames, ", "))
	}
	scope := Scope{}
	for settings := p.DiffSettings(base, modelNames); len(settings) > 0; {
		first := settings[0]
		if first.Scope != scope {
			scope = first.Scope
			fmt.Fprintf(&text, "\n[%s]\n", scope)
		}
		var keys []string
		for ; len(settings) > 0 && settings[0].Scope == scope && settings[0].Site == first.Site; settings = settings[1:] {
			keys = append(keys, settings[0].Key.String()+" = "+settings[0].Key.FormatValue(first.Site, settings[0].Value))
		}
		fmt.Fprintf(&text, "%s = { %s }\n", first.Site, strings.Join(keys, ", "))
	}
	return cmp.Or(strings.TrimPrefix(text.String(), "\n"), "extends = 'none'\n") // an empty file is an error
}

// DiffSettings returns the fewest settings that transform base into p on the named
// models, widest scope first.
func (p *Policy) DiffSettings(base *Policy, modelNames []string) []Setting {
	var settings []Setting
	for _, site := range ListSites() {
		for key := range SettingKeyCount {
			grid := keyGrid{base: base, target: p, modelNames: modelNames, site: site, key: key}
			if slices.ContainsFunc(modelNames, grid.hasDifference) {
				grid.modelWideCovers = make([][]Setting, len(modelNames))
				settings = append(settings, grid.findMinimalCover(listCrossModelScopes(), nil)...)
			}
		}
		if site == Allocation {
			base = base.ApplySettings(settings...) // they may change Clone too
		}
	}
	settings = mergeNarrowSettings(settings)
	slices.SortStableFunc(settings, func(a, b Setting) int {
		return cmp.Or(
			slices.Index(modelNames, a.Scope.Model)-slices.Index(modelNames, b.Scope.Model),
			slices.Index(tierScopeNames, a.Scope.Tier)-slices.Index(tierScopeNames, b.Scope.Tier),
			cmp.Compare(a.Site, b.Site), cmp.Compare(a.Key, b.Key))
	})
	return settings
}

// mergeNarrowSettings replaces equal settings of a field site and a handle site with one of their wide site.
func mergeNarrowSettings(settings []Setting) []Setting {
	var merged []Setting
	for _, s := range settings {
		if slices.Contains(settings, Setting{s.Scope, s.Site.GetSibling(), s.Key, s.Value}) {
			s.Site = s.Site.GetWideSite()
		}
		if !slices.Contains(merged, s) {
			merged = append(merged, s)
		}
	}
	return merged
}

// keyGrid holds the base and target values of one key of one site, by model and tier.
type keyGrid struct {
	base, target *Policy
	modelNames   []string
	site         Site
	key          SettingKey
	// modelWideCovers caches findModelWideCover, parallel to modelNames.
	modelWideCovers [][]Setting
}

// listCrossModelScopes returns the scopes that apply to all models.
func listCrossModelScopes() []Scope {
	scopes := []Scope{{}}
	for _, name := range tierScopeNames {
		scopes = append(scopes, Scope{Tier: name})
	}
	return scopes
}

func (g keyGrid) getValue(p *Policy, model string, tier Tier) Code {
	return g.key.ExtractFrom(p.getGrid(model)[tier][g.site])
}

func (g keyGrid) hasDifference(model string) bool {
	baseGrid, targetGrid := g.base.getGrid(model), g.target.getGrid(model)
	for tier := range TierCount {
		if g.key.ExtractFrom(baseGrid[tier][g.site]) != g.key.ExtractFrom(targetGrid[tier][g.site]) {
			return true
		}
	}
	return false
}

// newSetting returns a setting that assigns the target value for model and tier to scope.
func (g keyGrid) newSetting(scope Scope, model string, tier Tier) Setting {
	return Setting{Scope: scope, Site: g.site, Key: g.key, Value: g.getValue(g.target, model, tier)}
}

// listCandidates returns one setting for each target value that a cross-model scope can
// usefully add to chosen. Instructions are not valid there.
func (g keyGrid) listCandidates(scope Scope, chosen []Setting) []Setting {
	var settings []Setting
	for _, model := range g.modelNames {
		for tier := range TierCount {
			if !scope.AppliesTo(model, tier) {
				continue
			}
			if s := g.newSetting(scope, model, tier); !s.Value.IsListed(g.key) && !slices.Contains(settings, s) {
				settings = append(settings, s)
			}
		}
	}
	return slices.DeleteFunc(settings, func(s Setting) bool { return !g.isUseful(s, chosen) })
}

// isUseful reports whether s corrects more than one model and, unless its scope is one
// tier, more than one tier. Otherwise a narrower setting does as well.
func (g keyGrid) isUseful(s Setting, chosen []Setting) bool {
	var modelSet, tierSet uint64
	for i, model := range g.modelNames {
		for tier := range TierCount {
			if s.Scope.AppliesTo(model, tier) && g.getValue(g.target, model, tier) == s.Value && g.getResult(chosen, model, tier) != s.Value {
				modelSet, tierSet = modelSet|1<<i, tierSet|1<<tier
			}
		}
	}
	return bits.OnesCount64(modelSet) > 1 && (bits.OnesCount64(tierSet) > 1 || slices.Contains(tierNames[:], s.Scope.Tier))
}

// getResult returns the value for model and tier once settings, in order, are applied to the base.
func (g keyGrid) getResult(settings []Setting, model string, tier Tier) Code {
	for i := range slices.Backward(settings) {
		if settings[i].Scope.AppliesTo(model, tier) {
			return settings[i].Value
		}
	}
	return g.getValue(g.base, model, tier)
}

// findMinimalCover extends chosen to the fewest settings that produce the target values.
// It enumerates every choice for the cross-model scopes, then solves each model independently.
func (g keyGrid) findMinimalCover(scopes []Scope, chosen []Setting) []Setting {
	if len(scopes) == 0 {
		settings := slices.Clone(chosen)
		for index := range g.modelNames {
			settings = append(settings, g.coverModel(index, chosen)...)
		}
		return settings
	}
	best := g.findMinimalCover(scopes[1:], chosen)
	if len(best) <= len(chosen)+1 {
		return best
	}
	for _, s := range g.listCandidates(scopes[0], chosen) {
		if other := g.findMinimalCover(scopes[1:], append(slices.Clip(chosen), s)); len(other) < len(best) {
			best = other
		}
	}
	return best
}

// coverModel returns the fewest settings that the model with index needs in addition to chosen.
func (g keyGrid) coverModel(index int, chosen []Setting) []Setting {
	overrides := g.listOverrides(g.modelNames[index], chosen)
	if len(overrides) <= 1 {
		return overrides
	}
	if g.modelWideCovers[index] == nil {
		g.modelWideCovers[index] = g.findModelWideCover(g.modelNames[index])
	}
	if other := g.modelWideCovers[index]; len(other) < len(overrides) {
		return other
	}
	return overrides
}

// findModelWideCover returns the fewest settings for model that start with one for all its tiers.
func (g keyGrid) findModelWideCover(model string) (best []Setting) {
	for tier := range TierCount {
		modelWide := []Setting{g.newSetting(Scope{Model: model}, model, tier)}
		if cover := slices.Concat(modelWide, g.listOverrides(model, modelWide)); best == nil || len(cover) < len(best) {
			best = cover
		}
	}
	return best
}

// listOverrides returns the settings for tiers of model that correct settings.
func (g keyGrid) listOverrides(model string, settings []Setting) (overrides []Setting) {
	for tier := range TierCount {
		if g.getResult(settings, model, tier) != g.getValue(g.target, model, tier) {
			overrides = appendOverride(overrides, g.newSetting(Scope{Model: model, Tier: tier.String()}, model, tier), tier)
		}
	}
	return overrides
}

// appendOverride appends override, which is for tier, or widens an equal one for tier's sibling.
func appendOverride(overrides []Setting, override Setting, tier Tier) []Setting {
	if last := len(overrides) - 1; last >= 0 && overrides[last].Scope.Tier == tier.GetSibling().String() && overrides[last].Value == override.Value {
		overrides[last].Scope.Tier = tier.GetGroupName()
		return overrides
	}
	return append(overrides, override)
}
