//! The host's statements that take a kernel's inputs and launch it.

use oxcl_compiler::parallel::{Action, Call, Form, InputId, KernelId, Launch, Length, Outcome, Place, Root, Step};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use super::codec::{member, or_inferred};
use super::edits::{Editor, located};
use super::{spelled, variable};

pub fn input(InputId(number): &InputId) -> Ident {
    variable(&number.to_string())
}

fn reference(name: &InputId) -> TokenStream {
    input(name).into_token_stream()
}

fn count(of: &InputId) -> TokenStream {
    let of = input(of);
    quote!(#of.count())
}

fn kernel(number: &KernelId) -> TokenStream {
    let code = variable("code");
    quote!(&#code.kernels[#number])
}

impl Editor<'_> {
    pub fn actions(&self, actions: &[Action]) -> TokenStream {
        actions.iter().map(|action| self.action(action)).collect()
    }

    fn action(&self, action: &Action) -> TokenStream {
        let (oxcl, run) = (self.oxcl, variable("run"));
        let (name, value) = match action {
            Action::Check => return quote!(#run.check().await;),
            Action::CheckAtExit => {
                let guard = variable("guard");
                return quote!(let #guard = #run.check_at_exit(););
            }
            Action::Moved(statement) => return self.moved(statement),
            Action::Launch(launch) => return self.launch(launch),
            Action::Room(name) => {
                let name = input(name);
                return quote!(let mut #name = ::core::option::Option::None;);
            }
            Action::Typed(closure, parameters, result) => {
                let (closure, parameters) = (self.text(closure), parameters.iter().map(or_inferred));
                let result = or_inferred(result);
                return quote!(if false { let _: #result = #closure(#(#oxcl::__private::parallel::some::<#parameters>()),*); });
            }
            Action::Hold { held, value, copies } => {
                let value = self.text(value);
                (held, if *copies { quote!({ (#value) }) } else { quote!((#value)) })
            }
            Action::Take(name, place, form) => (name, self.take(&self.place(place), form)),
            Action::Count(name, length) => {
                let length = self.length(length);
                (name, quote!(#oxcl::__private::parallel::Input::scalar(#length.0)))
            }
            Action::Allocate(name, len, element) => {
                let (len, element) = (input(len), self.layout(*element));
                (name, quote!(#run.allocate(#len, #element).await))
            }
        };
        let name = input(name);
        // A `move` closure then leaves the input where it is.
        quote!(let #name = &#value;)
    }

    fn place(&self, Place { root, steps }: &Place) -> TokenStream {
        let root = match root {
            Root::Variable(token) => self.text(token),
            Root::Held(held) => reference(held),
        };
        let run = variable("run");
        steps.iter().fold(root, |place, step| match step {
            Step::Deref => quote!((*#place)),
            Step::Field(name) => {
                let name = member(name);
                quote!(#place.#name)
            }
            Step::View => quote!(#run.view(&#place)),
        })
    }

    fn take(&self, place: &TokenStream, form: &Form) -> TokenStream {
        let (oxcl, run) = (self.oxcl, variable("run"));
        let input = quote!(#oxcl::__private::parallel::Input);
        let typed = |function: TokenStream, ty: &str, argument: TokenStream| {
            let ty = spelled(ty);
            quote!(#input::#function::<#ty>(#argument))
        };
        match form {
            Form::Scalar(ty) => typed(quote!(scalar), ty, place.clone()),
            Form::RangeStart(ty) => typed(quote!(range_start), ty, quote!(&#place)),
            Form::RangeLen => quote!(#input::range_len(&#place)),
            Form::Slice(element) => {
                let element = self.layout(*element);
                quote!(#run.slice(&#place, #element))
            }
            Form::IsSome => quote!(#input::scalar(#place.is_some())),
            Form::OptionalSlice(element) => {
                let element = self.layout(*element);
                quote!(#run.optional_slice(&#place, #element))
            }
            Form::Value(codec) => {
                let encoding = self.encoding(codec);
                quote!(#input::value(&#place, #encoding))
            }
            Form::Upload(codec) => {
                let (encoding, element) = (self.encoding(codec), self.layout(codec.layout));
                quote!(#run.slice(&#run.upload(&#place[..], #encoding).await, #element))
            }
        }
    }

    fn length(&self, length: &Length) -> TokenStream {
        let (base, call) = match length {
            Length::Of(of) => {
                let (oxcl, count) = (self.oxcl, count(of));
                return quote!(#oxcl::__private::parallel::Length(#count));
            }
            Length::Least(a, b) => (a, located("least", Span::call_site(), self.length(b))),
            Length::Greatest(a, b) => (a, located("greatest", Span::call_site(), self.length(b))),
            Length::Same(a, b, at) => (a, located("same", self.span(*at), self.length(b))),
            Length::Skip(of, skipped) => (of, located("skip", Span::call_site(), count(skipped))),
            Length::Divided(name, of, size, at) => (of, located(name, self.span(*at), count(size))),
            Length::Folded(of, piece) => (of, quote!(folded(#piece as _))),
        };
        let base = self.length(base);
        quote!(#base.#call)
    }

    fn call(&self, Call(number, inputs): &Call) -> TokenStream {
        let (oxcl, kernel, inputs) = (self.oxcl, kernel(number), inputs.iter().map(input));
        quote!(#oxcl::__private::parallel::Call(#kernel, &[#(#inputs),*]))
    }

    fn launch(&self, launch: &Launch) -> TokenStream {
        let (run, call) = (variable("run"), |call| self.call(call));
        let (method, arguments, result) = match launch {
            Launch::Each { call: each, slots } => (quote!(each), vec![call(each), reference(slots)], None),
            Launch::Reduce { first, rest, slots, totals } => {
                let names = totals.iter().map(|it| input(&it.0));
                let counts = totals.iter().map(|it| match it.1.as_ref().map(reference) {
                    Some(count) => quote!(::core::option::Option::Some(#count)),
                    None => quote!(::core::option::Option::None),
                });
                (
                    quote!(reduce),
                    vec![call(first), call(rest), reference(slots), quote!([#(#counts),*])],
                    Some(quote!([#(#names),*])),
                )
            }
            Launch::Search { first, rest, slots, undecided, total } => (
                quote!(search),
                vec![call(first), call(rest), reference(slots), quote!(#undecided)],
                Some(reference(total)),
            ),
            Launch::Select { call: select, looks_back, slots, kept } => {
                (quote!(select), vec![call(select), kernel(looks_back), reference(slots)], Some(reference(kept)))
            }
            Launch::Rows { alone, teams, rows, width, total } => {
                let teams = teams.iter().map(kernel);
                let mut arguments = vec![call(alone), quote!([#(#teams),*]), reference(rows), reference(width)];
                arguments.extend(total.iter().map(|(rest, _)| call(rest)));
                let total = total.as_ref().map(|it| reference(&it.1));
                (if total.is_some() { quote!(reduce_rows) } else { quote!(each_row) }, arguments, total)
            }
            Launch::SortNumbers { slice, ty } => {
                let ty = spelled(ty);
                (quote!(sort_numbers::<#ty>), vec![reference(slice)], None)
            }
            Launch::SortByKeys { keys, slice, key } => {
                let key = spelled(key);
                (quote!(sort_by_keys::<#key>), vec![call(keys), reference(slice)], None)
            }
            Launch::MergeSort { merge, slice } => (quote!(merge_sort), vec![call(merge), reference(slice)], None),
            Launch::Scan { totals, scan, slice } => {
                (quote!(scan), vec![call(totals), call(scan), reference(slice)], None)
            }
        };
        let result = result.map(|pattern| quote!(let #pattern = &));
        quote!(#result #run.#method(#(#arguments),*).await;)
    }

    pub fn outcome(&self, outcome: &Outcome) -> TokenStream {
        let run = variable("run");
        match outcome {
            Outcome::Unit => TokenStream::new(),
            Outcome::Vec(collected, element) => {
                let (collected, element) = (input(collected), or_inferred(element));
                quote!(#run.vec::<#element>(#collected))
            }
            Outcome::Pair(first, second) => {
                let (first, second) = (self.outcome(first), self.outcome(second));
                quote!((#first, #second))
            }
            Outcome::Tried { vec, failure, is_option } => {
                let (vec, failure, error) = (self.outcome(vec), self.outcome(failure), variable("error"));
                let result = quote! {
                    match #failure {
                        ::core::option::Option::None => ::core::result::Result::Ok(#vec),
                        ::core::option::Option::Some(#error) => ::core::result::Result::Err(#error),
                    }
                };
                if *is_option { quote!(::core::result::Result::ok(#result)) } else { result }
            }
            Outcome::Assign(target, value) => {
                let (oxcl, target, value) = (self.oxcl, self.text(target), self.outcome(value));
                quote!(#oxcl::__private::parallel::DeviceVec::__assign(#target, #value))
            }
            Outcome::Total { total, fields, codec } => {
                let (total, decoding) = (input(total), self.decoding_behind(fields, codec));
                quote!(#run.total(#total, #decoding).await)
            }
        }
    }
}
