//! What the runtime is told about a compiled instance.

use oxcl_compiler::host;
use oxcl_compiler::ir::{Access, Extent, KernelParam, ParamKind, Space, TableId, TableValue};
use oxcl_compiler::opencl::{Output, TableBytes, Text};
use oxcl_compiler::pipeline::Compiled;
use oxcl_compiler::span::Spans;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use super::sites::{Sites, location};
use super::text;
use crate::gather::link::Gathered;
use crate::identity;
use crate::tokens::{Oxcl, option};

pub struct Describer<'a> {
    pub oxcl: &'a Oxcl,
    pub name: &'a Ident,
    pub gathered: &'a Gathered,
    pub spans: &'a Spans,
}

impl Describer<'_> {
    /// Gives the instance with these generic arguments its description.
    pub fn instance(&self, arguments: &[TokenStream], compiled: &Compiled) -> TokenStream {
        let Self { oxcl, name, .. } = self;
        let mut title = name.unraw().to_string();
        if !arguments.is_empty() {
            title += &format!("::<{}>", arguments.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "));
        }
        let mut sites = Sites(compiled.c.sites.clone());
        let (checks, host) = (sites.kept(&compiled.checks), self.host_code(compiled, &mut sites));
        let (sites, fields) = (sites.table(self.spans), self.fields(compiled));
        // The user's names are looked up outside the block that has the runtime's.
        let find_shadowed = option((!self.gathered.imports.is_empty()).then(|| {
            let imports = identity::all_imports(oxcl, self.gathered);
            quote!(|| #oxcl::__private::find_shadowed(#imports))
        }));
        quote! {
            impl #name<#(#arguments),*> {
                const __COMPILED: ::core::option::Option<&'static #oxcl::__private::Description> = {
                    let (__shadowed, __host): (::core::option::Option<fn() -> _>, _) = (#find_shadowed, #host);
                    {
                        use #oxcl::__private::*;
                        ::core::option::Option::Some(&Description {
                            name: #title, checks: #checks, sites: #sites, find_shadowed: __shadowed, host: __host, #fields
                        })
                    }
                };
            }
        }
    }

    fn fields(&self, compiled: &Compiled) -> TokenStream {
        let Output { entry, cooperative, asks_in_range, prints, constant_tables, .. } = &compiled.c;
        let (c, kernel) = (&compiled.c, &compiled.program.kernel);
        let table_bytes = |table| identity::table_bytes(self.oxcl, self.gathered, table);
        let text = |text: &Text| text::constant(text, &compiled.program.module, table_bytes);

        let source = text(&c.checked);
        let fast = option(c.fast.as_ref().zip(compiled.proof.as_ref()).map(|(fast, proof)| {
            let (source, partial, proof) =
                (text(fast), option(c.partial.as_ref().map(text)), Literal::byte_string(proof));
            quote!(Fast { source: #source, partial: #partial, proof: Proof::new(#proof) })
        }));
        let parameters = kernel.params.iter().map(parameter);
        let local_size =
            option(kernel.local_size.map(|size| size.map(Literal::u64_unsuffixed)).map(|size| quote!([#(#size),*])));
        let (padded, fast_math) = (kernel.padded, kernel.fast_math);
        let [local_bytes, scratch_bytes, private_bytes, constant_bytes] =
            [c.local_bytes, c.scratch_bytes_per_item, c.private_bytes, c.constant_bytes].map(Literal::u64_unsuffixed);
        let hidden_tables = c.hidden_tables.iter().map(|table| match &table.bytes {
            TableBytes::Known(bytes) => {
                let bytes = Literal::byte_string(bytes);
                quote!(#bytes)
            }
            TableBytes::Spliced(table) => table_bytes(*table),
        });
        let oxcl = self.oxcl;
        let needs = [(quote!(F64), c.needs_f64), (quote!(Atomics64), c.needs_atomics_64)].into_iter();
        let needs = needs.filter_map(|(feature, span)| {
            let location = location(span?, self.spans);
            Some(quote!((#oxcl::Feature::#feature, #location)))
        });
        quote! {
            entry: #entry,
            source: #source,
            fast: #fast,
            parameters: &[#(#parameters),*],
            local_size: #local_size,
            cooperative: #cooperative,
            padded: #padded,
            asks_in_range: #asks_in_range,
            fast_math: #fast_math,
            prints: #prints,
            local_bytes: #local_bytes,
            scratch_bytes_per_item: #scratch_bytes,
            private_bytes: #private_bytes,
            constant_tables: #constant_tables,
            constant_bytes: #constant_bytes,
            hidden_tables: &[#(#hidden_tables),*],
            needs: &[#(#needs),*],
        }
    }

    fn host_code(&self, compiled: &Compiled, sites: &mut Sites) -> TokenStream {
        let oxcl = self.oxcl;
        let spliced = |table: TableId| match compiled.program.module.tables[table].value {
            TableValue::Spliced(constant) => identity::table_bytes(oxcl, self.gathered, constant),
            TableValue::Known(_) => panic!("the table is not one that rustc evaluates"),
        };
        let mut context = host::Context {
            spans: self.spans,
            anchor: self.name.span(),
            runtime: quote!(#oxcl),
            site: &mut |span, fault| sites.number(span, fault),
            spliced: &spliced,
        };
        host::emit(&compiled.program, &mut context)
    }
}

fn parameter(param: &KernelParam) -> TokenStream {
    let kind = match param.kind {
        ParamKind::Value => quote!(Value),
        ParamKind::Memory { space, access, extent } => {
            let extent = match extent {
                Extent::Slice => quote!(Extent::Slice),
                Extent::One => quote!(Extent::One),
                Extent::Each => quote!(Extent::Each),
            };
            match (space, access) {
                (Space::Local, _) => quote!(Local),
                (Space::Constant, _) => quote!(Constant(#extent)),
                (_, Access::Read) => quote!(Read(#extent)),
                (_, Access::Write | Access::Atomic) => quote!(Write(#extent)),
            }
        }
    };
    let (name, size) = (&*param.name, param.ty.host_layout().expect("a parameter has the host's layout").0 as usize);
    quote!(Parameter { name: #name, kind: ParameterKind::#kind, size: #size })
}
