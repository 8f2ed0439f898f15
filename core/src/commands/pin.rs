//! Assigns one pin action to each link of a project, identified by its source location.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::file_sites::FileSites;
use super::file_spans::FileSpanSet;
use crate::diagnostic::{Diagnostic, Error, Rule};
use crate::document::{Document, IncludeNode, IncludeTree, SiteResults, visit_pages};
use crate::markup::ReferenceName;
use crate::markup::pragma::Features;
use crate::pin::{PinAction, PinStats, Pinner, Release, SkipReason, VersionedLink, exemptions};
use crate::policy::{PinOptions, PolicyLoader};
use crate::text::{Location, Span, paths};
use crate::workspace::{Site, Workspace};

/// A versioned link and its source location.
#[derive(Clone, Debug)]
pub struct PlannedLink {
    /// The location of the URL.
    pub location: Location,
    /// The URL, its action and its edits.
    pub link: VersionedLink,
}

/// The versioned links of a project, each with its pin action.
#[derive(Debug, Default)]
pub struct PinPlan {
    /// The links of the selected files, sorted by location.
    pub links: Vec<PlannedLink>,
    /// A description of each release that a site is pinned to, including its origin.
    pub release_descriptions: BTreeSet<String>,
    /// The reason why pinning is disabled, if it is for any site.
    pub disabled_reason: Option<String>,
    /// The release of the first site that has one.
    pub release: Option<Release>,
    /// The errors of the files and sites that could not be read.
    pub errors: Vec<Error>,
    /// The links of excluded or unselected files, which a build still finds in its pages.
    unlisted_links: Vec<PlannedLink>,
    exempt_spans: FileSpanSet,
    /// The sites of the files that have `links`. Empty in a build, which has only one site.
    file_sites: FileSites,
}

/// The links of one page and its includes, and the URLs that the page exempts from pinning.
#[derive(Default)]
pub struct PageLinks {
    links: Vec<PlannedLink>,
    unlisted_links: Vec<PlannedLink>,
    exempt_locations: Vec<Location>,
}

impl PageLinks {
    /// Collects the links of each document of `tree` that no other page has already visited.
    pub fn new(site: &Site, pinner: &Pinner, tree: &IncludeTree) -> Self {
        let mut page = Self { exempt_locations: find_exempt_locations(tree), ..Self::default() };
        for node in tree.nodes.iter().filter(|node| node.is_first_visit) {
            let Document { source, parsed_spans, parsed, .. } = &*node.document;
            let relative_path = paths::format_relative_path(source.path(), &site.root);
            let is_listed = node.is_selected && !site.is_excluded(source.path());
            let links = if is_listed { &mut page.links } else { &mut page.unlisted_links };
            let path = Path::new(&relative_path);
            for link in pinner.find_versioned_links(path, source.text(), parsed_spans, parsed) {
                links.push(PlannedLink { location: source.locate_span(link.span.clone()), link });
            }
        }
        page
    }
}

/// Returns the locations of the URLs that a pragma in `tree`, or the `exclude` setting, exempts.
fn find_exempt_locations(tree: &IncludeTree) -> Vec<Location> {
    if !tree.nodes.iter().any(may_have_exemptions) {
        return Vec::new();
    }
    let definitions = find_link_definitions(tree);
    let link_names: FxHashSet<&ReferenceName> = definitions.iter().map(|(name, _)| *name).collect();
    let mut locations = Vec::new();
    let mut exempt_names = FxHashSet::default();
    for node in tree.nodes.iter().filter(|node| may_have_exemptions(node)) {
        let Document { source, parsed_spans, parsed, .. } = &*node.document;
        let exemptions = exemptions::find_exemptions(
            source.text(),
            parsed_spans,
            parsed,
            node.disabled_features.contains(Features::PIN),
            |name| link_names.contains(name),
        );
        locations.extend(exemptions.url_spans.into_iter().map(|span| source.locate_span(span)));
        exempt_names.extend(exemptions.definition_names);
    }
    for (name, location) in definitions {
        if exempt_names.contains(name) {
            locations.push(location);
        }
    }
    locations
}

fn may_have_exemptions(node: &IncludeNode) -> bool {
    node.disabled_features.contains(Features::PIN) || !node.document.parsed.pragmas.is_empty()
}

/// Returns the name and location of each reference definition in `tree` that contains a URL.
fn find_link_definitions(tree: &IncludeTree) -> Vec<(&ReferenceName, Location)> {
    let mut definitions = Vec::new();
    for node in &tree.nodes {
        let Document { source, parsed, .. } = &*node.document;
        for definition in &parsed.name_definitions {
            let span = definition.source_range.clone();
            if source.text()[span.clone()].contains("://") {
                definitions.push((&definition.name, source.locate_span(span)));
            }
        }
    }
    definitions
}

/// Builds the plan for the selected pages of `workspace`. The links of a site that has no release
/// or no rule are listed only if `includes_disabled_sites` is true.
pub fn build_pin_plan(
    workspace: &Workspace,
    options: &PinOptions,
    includes_disabled_sites: bool,
) -> PinPlan {
    let loader = PolicyLoader::new(workspace.system.clone());
    let visited = visit_pages(
        workspace,
        |site| Ok((site.clone(), loader.resolve_pin_settings(site, options)?)),
        |(site, settings), tree| {
            if includes_disabled_sites || settings.get_active_pinner().is_some() {
                PageLinks::new(site, &settings.pinner, tree)
            } else {
                PageLinks::default()
            }
        },
    );
    let mut release_descriptions = BTreeSet::new();
    let mut disabled_reason = None;
    let mut release = None;
    let mut pages = Vec::new();
    let mut file_sites = FileSites::default();
    for SiteResults { context: (site, settings), page_results, .. } in visited.sites {
        for planned in page_results.iter().flat_map(|page| &page.links) {
            file_sites.record_file(planned.location.path(), &site);
        }
        match settings.describe_status() {
            Ok(description) => _ = release_descriptions.insert(description),
            // A release without rules is a more specific reason than another site's missing release.
            Err(reason) if settings.release().is_some() || disabled_reason.is_none() => {
                disabled_reason = Some(reason);
            }
            Err(_) => {}
        }
        release = release.or(settings.release().cloned());
        pages.extend(page_results);
    }
    let mut plan = PinPlan {
        release_descriptions,
        disabled_reason,
        release,
        errors: visited.errors,
        file_sites,
        ..PinPlan::new(pages)
    };
    let marker_spans = FileSpanSet::new(visited.include_markers);
    for PlannedLink { location, link } in &mut plan.links {
        if !link.edits.is_empty() && marker_spans.overlaps_span(location.path(), &location.span) {
            link.mark_skipped(SkipReason::IncludeMarker);
        }
    }
    plan
}

impl PinPlan {
    /// Merges the links of `pages`. A link that one page exempts is exempt on every page that
    /// includes it, because they share its source text.
    pub fn new(pages: Vec<PageLinks>) -> Self {
        let mut plan = Self::default();
        let mut exempt_locations = Vec::new();
        for mut page in pages {
            plan.links.append(&mut page.links);
            plan.unlisted_links.append(&mut page.unlisted_links);
            exempt_locations.append(&mut page.exempt_locations);
        }
        plan.exempt_spans = FileSpanSet::new(exempt_locations);
        for PlannedLink { location, link } in plan.links.iter_mut().chain(&mut plan.unlisted_links)
        {
            let first_byte = location.span.start..location.span.start + 1;
            if !link.is_in_code_or_comment()
                && plan.exempt_spans.overlaps_span(location.path(), &first_byte)
            {
                link.mark_skipped(SkipReason::Suppressed);
            }
        }
        // If a file was parsed in two ways, the duplicate with fewer edits is kept, so that a link
        // is pinned only if both agree.
        plan.links.sort_by(|left, right| {
            (&left.location, left.link.edits.len()).cmp(&(&right.location, right.link.edits.len()))
        });
        plan.links.dedup_by(|left, right| left.location == right.location);
        plan
    }

    /// Applies each site's `[rules]` to `diagnostics`, which are about the plan's links.
    pub fn apply_rule_levels(&self, diagnostics: &mut Vec<Diagnostic>) {
        self.file_sites.apply_rule_levels(diagnostics);
    }

    /// Iterates over `links` and the links of excluded or unselected files.
    pub fn iter_all_links(&self) -> impl Iterator<Item = &PlannedLink> {
        self.links.iter().chain(&self.unlisted_links)
    }

    /// Returns whether `span` in the file at `path` overlaps a URL that is exempt from pinning.
    pub fn is_exempt(&self, path: &Path, span: &Span) -> bool {
        self.exempt_spans.overlaps_span(path, span)
    }

    /// Counts the pinned links, and the links to a mutable ref that no rule matches.
    pub fn compute_stats(&self) -> PinStats {
        let mut stats = PinStats::default();
        for planned in &self.links {
            stats.record_action(&planned.link.action);
        }
        stats
    }

    /// Returns an error for each link that needs pinning, with the edits that pin it.
    pub fn report_unpinned_links(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for PlannedLink { location, link } in &self.links {
            let Some(pinned_url) = link.build_pinned_url() else { continue };
            let message =
                format!("this link is not pinned; `termpin pin --write` makes it {pinned_url}");
            diagnostics.push(Diagnostic {
                suggestions: [pinned_url].into(),
                edits: link.edits.clone(),
                ..Diagnostic::error(Rule::UnpinnedLink, location.clone(), &link.url, message)
            });
        }
        diagnostics
    }

    /// Returns an error for each link to the preview of a pull request.
    pub fn report_preview_links(&self) -> Vec<Diagnostic> {
        let message = "this link leads to a pull request's preview, which will not last; \
                       link to the published page";
        self.iter_links_with_action(PinAction::Preview)
            .map(|PlannedLink { location, link }| {
                Diagnostic::error(Rule::PreviewLink, location.clone(), &link.url, message)
            })
            .collect()
    }

    /// Returns a warning for each link that is skipped because its path is not in the release.
    pub fn report_missing_paths(&self) -> Vec<Diagnostic> {
        let message = "the release does not have this path, so the link was not pinned; \
                       correct it, or put `termpin: keep` before it";
        self.iter_links_with_action(PinAction::Skip(SkipReason::NotInRelease))
            .map(|PlannedLink { location, link }| {
                Diagnostic::warning(Rule::MissingPath, location.clone(), &link.url, message)
            })
            .collect()
    }

    fn iter_links_with_action(&self, action: PinAction) -> impl Iterator<Item = &PlannedLink> {
        self.links.iter().filter(move |planned| planned.link.action == action)
    }
}
