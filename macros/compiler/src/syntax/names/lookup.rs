//! Follows a path through the unit's scopes, `core`, and out of the unit.

use super::scope::Target;
use super::{
    Assumption, Kind, Library, Meaning, Namespace, Route, ScopeId, ScopeKind, Scopes, TakenFor, Word, is_camel_case,
    is_capitalised,
};
use crate::Name;
use crate::ast::Primitive;

/// How many `use` declarations one name may lead through.
const USES: usize = 64;

/// Names of std's prelude that kernels cannot have.
const REFUSED: [&str; 7] = ["Box", "Drop", "FromIterator", "String", "ToOwned", "ToString", "Vec"];

pub enum Unresolved {
    /// rustc will not find it either.
    Missing(Word),
    /// std may have it, but `core` does not.
    NotInCore { module: Name, word: Word },
    /// It may be a variant of any of these enums.
    WhichEnum(Word, Vec<Route>),
}

type Result<T> = std::result::Result<T, Unresolved>;

pub struct Resolver<'a> {
    scopes: &'a Scopes,
    library: &'a Library,
    /// The module of `core` that is being read, if any.
    in_core: Option<&'a str>,
    /// The `use` declarations that are being followed.
    following: Vec<&'a Route>,
    /// The globs that the last search passed, and whose contents are unknown.
    open_globs: Vec<Route>,
    /// Whether an unknown name may be a variant of an enum that a glob brings in from outside.
    pub guesses_variants: bool,
    pub assumed: Vec<(ScopeId, Assumption)>,
}

impl<'a> Resolver<'a> {
    pub fn new(scopes: &'a Scopes, library: &'a Library, in_core: Option<&'a str>) -> Self {
        Self {
            scopes,
            library,
            in_core,
            following: Vec::new(),
            open_globs: Vec::new(),
            guesses_variants: false,
            assumed: Vec::new(),
        }
    }

    /// What the route means up to its first type, and how many words that took.
    pub fn resolve(&mut self, scope: ScopeId, route: &Route, namespace: Namespace) -> Result<(Meaning, usize)> {
        let namespace_at = |at: usize| if at + 1 == route.words.len() { namespace } else { Namespace::Type };
        let mut meaning = self.start(scope, route, namespace_at(0))?;
        for (at, word) in route.words.iter().enumerate().skip(1) {
            match self.step(scope, &meaning, word, namespace_at(at))? {
                Some(next) => meaning = next,
                None => return Ok((meaning, at)),
            }
        }
        Ok((meaning, route.words.len()))
    }

    /// What the route of a `use` means.
    pub fn resolve_whole(&mut self, scope: ScopeId, route: &Route, namespace: Namespace) -> Result<Meaning> {
        let (meaning, taken) = self.resolve(scope, route, namespace)?;
        match &route.words[taken..] {
            [] => Ok(meaning),
            [member] => Ok(Meaning::Member(Box::new(meaning), member.name.clone())),
            [_, extra, ..] => Err(Unresolved::Missing(extra.clone())),
        }
    }

    /// What the unit itself declares under a name, seen from `scope` but not in `limit` or beyond.
    pub fn declared(
        &mut self,
        scope: ScopeId,
        limit: Option<ScopeId>,
        word: &Word,
        namespace: Namespace,
    ) -> Result<Option<Meaning>> {
        self.open_globs.clear();
        for around in self.scopes.around(scope).take_while(|&around| Some(around) != limit) {
            let may_be_hidden = !self.open_globs.is_empty();
            let found = self.search(around, around, word, namespace, &mut Vec::new())?;
            if found.is_some() && may_be_hidden {
                self.assumed.push((scope, Assumption::new(word, TakenFor::Own)));
            }
            if found.is_some() || self.scopes[around].kind == ScopeKind::Module {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn start(&mut self, scope: ScopeId, route: &Route, namespace: Namespace) -> Result<Meaning> {
        let word = &route.words[0];
        let outside = || Meaning::Outside(Route { absolute: route.absolute, ..Route::of(word.clone()) });
        match &*word.name {
            "self" => return Ok(self.module(self.scopes.module_of(scope), word)),
            "super" => return Ok(self.parent(self.scopes.module_of(scope), word)),
            "crate" | "$crate" if self.in_core.is_none() => return Ok(outside()),
            _ if route.absolute => {}
            _ => {
                if let Some(meaning) = self.declared(scope, None, word, namespace)? {
                    return Ok(meaning);
                }
            }
        }
        let sees_outside = self.scopes.module_of(scope) == self.scopes.outside;
        let may_be_hidden = sees_outside || !self.open_globs.is_empty();
        if namespace == Namespace::Type {
            match &*word.name {
                "std" | "core" | "alloc" | "crate" => return Ok(Meaning::CoreModule("".into())),
                "oxcl" => return Ok(outside()),
                _ if route.absolute => return Ok(outside()),
                name => {
                    if let Some(primitive) = Primitive::named(name) {
                        self.assumed.extend(may_be_hidden.then(|| (scope, Assumption::new(word, TakenFor::Primitive))));
                        return Ok(Meaning::Primitive(primitive));
                    }
                }
            }
        }
        if let Some(module) = self.in_core {
            return self
                .library
                .internal(module, &word.name, namespace)
                .ok_or_else(|| Unresolved::Missing(word.clone()));
        }
        if let Some(listed) = self.library.listed(&word.name, namespace) {
            self.assumed.extend(may_be_hidden.then(|| (scope, Assumption::new(word, self.library.taken_for(&listed)))));
            return Ok(listed);
        }
        if REFUSED.contains(&&*word.name) {
            return Err(Unresolved::NotInCore { module: "prelude".into(), word: word.clone() });
        }
        let is_module = namespace == Namespace::Type && !is_capitalised(&word.name);
        let may_be_variant = route.words.len() == 1;
        self.undeclared(word, is_module || sees_outside, may_be_variant)
    }

    /// A name that a search did not find: it comes from one of the open globs or, if `bare`, from around the unit.
    fn undeclared(&mut self, word: &Word, bare: bool, may_be_variant: bool) -> Result<Meaning> {
        let (mut enums, mut modules): (Vec<Route>, Vec<Route>) =
            self.open_globs.drain(..).partition(Route::ends_in_type);
        if may_be_variant
            && self.guesses_variants
            && self.following.is_empty()
            && is_camel_case(&word.name)
            && !enums.is_empty()
        {
            if enums.len() > 1 {
                return Err(Unresolved::WhichEnum(word.clone(), enums));
            }
            return Ok(Meaning::Member(Box::new(Meaning::Outside(enums.remove(0))), word.name.clone()));
        }
        match modules.len() {
            0 if !bare => Err(Unresolved::Missing(word.clone())),
            1 if !bare => Ok(Meaning::Outside(modules.remove(0).then(word))),
            _ => {
                modules.retain(|module| !module.is(&["self"]));
                Ok(Meaning::Outside(Route { globs: modules, ..Route::of(word.clone()) }))
            }
        }
    }

    /// `None` if `of` is a type, whose members only inference can find.
    fn step(&mut self, from: ScopeId, of: &Meaning, word: &Word, namespace: Namespace) -> Result<Option<Meaning>> {
        let private = self.in_core.is_some();
        Ok(Some(match of {
            Meaning::Module(module) if &*word.name == "super" => self.parent(*module, word),
            Meaning::Module(module) => {
                self.open_globs.clear();
                match self.search(*module, from, word, namespace, &mut Vec::new())? {
                    Some(meaning) => meaning,
                    None => self.undeclared(word, false, true)?,
                }
            }
            Meaning::CoreModule(module) => self.in_std(module, word, namespace)?,
            Meaning::Primitive(primitive) => {
                return Ok(self.library.child(primitive.name(), &word.name, namespace, private));
            }
            Meaning::Outside(route) if route.ends_in_type() => return Ok(None),
            Meaning::Outside(route) => self.beyond(from, route, word, namespace),
            _ => return Ok(None),
        }))
    }

    fn in_std(&self, module: &Name, word: &Word, namespace: Namespace) -> Result<Meaning> {
        let name = &*word.name;
        let found = match (&**module, Primitive::named(name)) {
            // `std::f32::MAX` is `f32::MAX`.
            ("" | "primitive", Some(primitive)) => Some(Meaning::Primitive(primitive)),
            ("", _) if name == "primitive" => Some(Meaning::CoreModule(word.name.clone())),
            _ => self.library.child(module, name, namespace, self.in_core.is_some()),
        };
        found.ok_or_else(|| Unresolved::NotInCore { module: module.clone(), word: word.clone() })
    }

    /// One step further along a route that has left the unit. It may come back, or turn out to be built in.
    fn beyond(&mut self, from: ScopeId, route: &Route, word: &Word, namespace: Namespace) -> Meaning {
        let known = if route.is(&["self"]) {
            if &*word.name == "super" {
                return Meaning::Outside(Route::of(word.clone()));
            }
            let entries = self.scopes[self.scopes.outside].names.get(&word.name);
            entries.into_iter().flatten().find_map(|entry| match &entry.target {
                Target::Declared(module @ Meaning::Module(_), its) if *its == namespace => Some(module.clone()),
                _ => None,
            })
        } else if is_oxcl(route) {
            self.library.of_oxcl(&word.name, namespace)
        } else if let [module] = &route.words[..] {
            let listed = self.library.listed_in(&module.name, &word.name, namespace).filter(|_| !route.absolute);
            let assumption = |listed| Assumption {
                module: Some(module.clone()),
                ..Assumption::new(word, self.library.taken_for(listed))
            };
            self.assumed.extend(listed.as_ref().map(|listed| (from, assumption(listed))));
            listed
        } else {
            None
        };
        known.unwrap_or_else(|| Meaning::Outside(route.clone().then(word)))
    }

    fn module(&self, module: ScopeId, word: &Word) -> Meaning {
        if module == self.scopes.outside {
            Meaning::Outside(Route::of(word.keyword("self")))
        } else {
            Meaning::Module(module)
        }
    }

    fn parent(&self, module: ScopeId, word: &Word) -> Meaning {
        match self.scopes[module].parent {
            Some(parent) => self.module(self.scopes.module_of(parent), word),
            None => Meaning::Outside(Route::of(word.clone())),
        }
    }

    /// Looks in one scope and through its globs, at what is visible from `viewer`.
    fn search(
        &mut self,
        scope: ScopeId,
        viewer: ScopeId,
        word: &Word,
        namespace: Namespace,
        seen: &mut Vec<ScopeId>,
    ) -> Result<Option<Meaning>> {
        let scopes = self.scopes;
        let visible = |public: bool| public || scopes.around(viewer).any(|around| around == scope);
        for entry in scopes[scope].names.get(&word.name).into_iter().flatten() {
            let meaning = match &entry.target {
                Target::Declared(meaning, its) => (*its == namespace).then(|| meaning.clone()),
                Target::Use(route) => self.follow(scope, route, namespace)?,
            };
            if meaning.is_some() {
                return Ok(meaning.filter(|_| visible(entry.public)));
            }
        }
        if scopes[scope].globs.is_empty() || seen.contains(&scope) {
            return Ok(None);
        }
        seen.push(scope);
        for glob in scopes[scope].globs.iter().filter(|glob| visible(glob.public)) {
            let found = match &glob.of {
                Meaning::Module(module) => self.search(*module, scope, word, namespace, seen)?,
                Meaning::CoreModule(module) => self.library.child(module, &word.name, namespace, false),
                Meaning::Item(_, Kind::Enum(variants)) | Meaning::Core(_, Kind::Enum(variants)) => {
                    variants.contains(&word.name).then(|| Meaning::Member(Box::new(glob.of.clone()), word.name.clone()))
                }
                Meaning::Outside(route) if route.is(&["oxcl"]) => self.library.of_oxcl(&word.name, namespace),
                Meaning::Outside(route) if is_oxcl(route) => self.library.prelude(&word.name, namespace),
                Meaning::Outside(route) => {
                    self.open_globs.push(route.clone());
                    None
                }
                _ => None,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// What a `use` brings into one namespace.
    fn follow(&mut self, scope: ScopeId, route: &'a Route, namespace: Namespace) -> Result<Option<Meaning>> {
        // In `use blur::blur`, the first word is not what the declaration itself brings in.
        let hides_its_module = matches!(&route.words[..], [first, .., last] if first.name == last.name);
        if hides_its_module && namespace == Namespace::Type
            || self.following.len() == USES
            || self.following.iter().any(|followed| std::ptr::eq(*followed, route))
        {
            return Ok(None);
        }
        self.following.push(route);
        let open_globs = std::mem::take(&mut self.open_globs);
        let other = if namespace == Namespace::Type { Namespace::Value } else { Namespace::Type };
        let meaning = match self.resolve_whole(scope, route, namespace) {
            Ok(meaning) => Ok(meaning.is_in(namespace).then_some(meaning)),
            Err(Unresolved::Missing(_)) => Ok(None),
            Err(_) if self.resolve_whole(scope, route, other).is_ok() => Ok(None),
            Err(unresolved) => Err(unresolved),
        };
        self.open_globs = open_globs;
        self.following.pop();
        meaning
    }
}

/// Whether the route is a module of oxcl that has the names of its prelude.
fn is_oxcl(route: &Route) -> bool {
    route.is(&["oxcl"]) || ["prelude", "kernel", "atomic"].iter().any(|module| route.is(&["oxcl", module]))
}
