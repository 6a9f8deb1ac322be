//! `passmill lsp`: the Language Server Protocol, on standard input and output.

mod answers;
mod positions;
mod transport;

use std::collections::HashMap;
use std::io;

use gen_lsp_types::json_rpc::{self, Id, RequestObject, ResponseObject};
use gen_lsp_types::*;
use passmill_framework::{Raw, Store};
use serde_json::{Value, from_value, json};

use crate::process::catching_panics;
use crate::{Compiler, Error, Result};
use answers::Analysis;

/// Analysis forgets nothing, so it starts anew once it has built this many nodes.
const MOST_NODES: usize = 2_000_000;

#[derive(clap::Args)]
pub struct Lsp {
    /// Accepted because editors pass it; there is no other transport
    #[arg(long)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self, compiler: &Compiler) -> Result<()> {
        let (mut server, options) = (Server::default(), compiler.settings().options);
        while Store::default().enter(|| server.serve(&mut Analysis::new(options)))? {}
        Ok(())
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    /// The text of each open document.
    documents: HashMap<Uri, String>,
}

/// A request's result, or why it has none.
type Answer<T> = std::result::Result<T, json_rpc::Error>;

impl Server {
    /// Answers messages for a while. Gives whether there may be more.
    fn serve(&mut self, analysis: &mut Analysis) -> Result<bool> {
        while Raw::allocated() < MOST_NODES {
            let Some(message) = transport::receive(&mut io::stdin().lock()).map_err(broken)? else {
                return Ok(false);
            };
            let reply = match message.map(|message| (id_of(&message), call_in(message))) {
                Err(cause) => Some(failure(Id::Null, refusal(ErrorCodes::ParseError, cause))),
                Ok((id, Err(error))) => Some(failure(id, error)),
                Ok((_, Ok(None))) => None,
                Ok((_, Ok(Some(call)))) => match call.into_parts() {
                    (method, Some(id), params) => Some(
                        (self.answer(analysis, &method, id.clone(), params.unwrap_or_default()))
                            .map_or_else(|error| failure(id, error), |response| json!(response)),
                    ),
                    (method, None, _) if method == ExitNotification::METHOD.as_str() => {
                        let is_orderly = self.phase == Phase::ShutDown;
                        return if is_orderly {
                            Ok(false)
                        } else {
                            Err(broken("it left without a shutdown"))
                        };
                    }
                    (_, None, _) if self.phase != Phase::Serving => None,
                    (method, None, params) => (self.notice(analysis, &method, params.unwrap_or_default()))
                        .unwrap_or_else(|error| Some(log(format!("{method}: {}", error.message)))),
                },
            };
            reply
                .iter()
                .try_for_each(|reply| transport::send(&mut io::stdout().lock(), reply))
                .map_err(broken)?;
        }
        Ok(true)
    }

    /// Follows a change to a document, and gives its diagnostics.
    fn notice(&mut self, analysis: &mut Analysis, method: &str, mut params: Value) -> Answer<Option<Value>> {
        // Nothing here needs these, so a client that leaves them out is served too.
        if let Some(document) = params.get_mut("textDocument").and_then(Value::as_object_mut) {
            document.entry("version").or_insert(json!(0));
            document.entry("languageId").or_insert(json!("passmill"));
        }
        let (uri, version) = match method.into() {
            LspNotificationMethod::TextDocumentDidOpen => {
                let DidOpenTextDocumentParams { text_document } = from_value(params).map_err(invalid)?;
                self.documents.insert(text_document.uri.clone(), text_document.text);
                (text_document.uri, Some(text_document.version))
            }
            LspNotificationMethod::TextDocumentDidChange => {
                let DidChangeTextDocumentParams { text_document, content_changes } =
                    from_value(params).map_err(invalid)?;
                let uri = text_document.text_document_identifier.uri;
                let text = self.documents.entry(uri.clone()).or_default();
                content_changes.into_iter().for_each(|change| apply(change, text));
                (uri, Some(text_document.version))
            }
            LspNotificationMethod::TextDocumentDidClose => {
                let DidCloseTextDocumentParams { text_document } = from_value(params).map_err(invalid)?;
                self.documents.remove(&text_document.uri);
                (text_document.uri, None)
            }
            _ => return Ok(None),
        };
        let text = self.documents.get(&uri);
        let diagnostics = guarded(|| text.map(|text| analysis.diagnostics(&uri, text)).unwrap_or_default())?;
        let params = PublishDiagnosticsParams { uri, version, diagnostics };
        Ok(Some(json!(RequestObject::from_notification::<PublishDiagnosticsNotification>(params))))
    }

    fn answer(
        &mut self,
        analysis: &mut Analysis,
        method: &str,
        id: Id,
        params: Value,
    ) -> Answer<ResponseObject> {
        match (self.phase, method.into()) {
            (Phase::Starting, LspRequestMethod::Initialize) => {
                self.phase = Phase::Serving;
                Ok(ResponseObject::from_success::<InitializeRequest>(id, answers::capabilities()))
            }
            (Phase::Starting, _) => {
                Err(refusal(ErrorCodes::ServerNotInitialized, "expected `initialize` first"))
            }
            (Phase::ShutDown, _) => Err(refusal(ErrorCodes::InvalidRequest, "the server has been shut down")),
            (_, LspRequestMethod::Initialize) => {
                Err(refusal(ErrorCodes::InvalidRequest, "the server is already initialized"))
            }
            (_, LspRequestMethod::Shutdown) => {
                self.phase = Phase::ShutDown;
                Ok(ResponseObject::from_success::<ShutdownRequest>(id, ()))
            }
            (_, LspRequestMethod::TextDocumentHover) => {
                self.at_position::<HoverRequest>(id, params, |_, text, offset| analysis.hover(text, offset))
            }
            (_, LspRequestMethod::TextDocumentDefinition) => {
                self.at_position::<DefinitionRequest>(id, params, answers::definition)
            }
            (_, LspRequestMethod::TextDocumentCompletion) => {
                self.at_position::<CompletionRequest>(id, params, |_, text, offset| {
                    Some(answers::completions(text, offset).into())
                })
            }
            _ => Err(refusal(ErrorCodes::MethodNotFound, format!("there is no method `{method}`"))),
        }
    }

    fn at_position<R: Request>(
        &self,
        id: Id,
        params: Value,
        answer: impl FnOnce(&Uri, &str, usize) -> R::Result,
    ) -> Answer<ResponseObject> {
        let TextDocumentPositionParams { text_document, position } = from_value(params).map_err(invalid)?;
        let text =
            self.documents.get(&text_document.uri).ok_or_else(|| invalid("that document is not open"))?;
        let result = guarded(|| answer(&text_document.uri, text, positions::offset(text, position)))?;
        Ok(ResponseObject::from_success::<R>(id, result))
    }
}

/// The request or notification that a message is. None, if it is a response.
fn call_in(message: Value) -> Answer<Option<RequestObject>> {
    let has = |key| message.get(key).is_some();
    match has("method") {
        true => from_value(message).map(Some).map_err(|cause| refusal(ErrorCodes::InvalidRequest, cause)),
        false if has("result") || has("error") => Ok(None),
        false => Err(refusal(ErrorCodes::InvalidRequest, "expected an object with a `method`")),
    }
}

fn id_of(message: &Value) -> Id {
    from_value(message["id"].clone()).unwrap_or(Id::Null)
}

fn apply(change: TextDocumentContentChangeEvent, text: &mut String) {
    match change {
        TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => *text = whole.text,
        TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
            let [start, end] = [part.range.start, part.range.end].map(|at| positions::offset(text, at));
            text.replace_range(start..end.max(start), &part.text);
        }
    }
}

/// Makes an error of a bug in the compiler, so that the editor keeps its server.
fn guarded<T>(work: impl FnOnce() -> T) -> Answer<T> {
    catching_panics(|| Ok(work())).map_err(|bug| refusal(ErrorCodes::InternalError, bug))
}

fn refusal(code: ErrorCodes, cause: impl ToString) -> json_rpc::Error {
    json_rpc::Error { code, message: cause.to_string(), data: None }
}

fn invalid(cause: impl ToString) -> json_rpc::Error {
    refusal(ErrorCodes::InvalidParams, cause)
}

fn failure(id: Id, error: json_rpc::Error) -> Value {
    json!(ResponseObject::from_error(id, error))
}

fn log(message: String) -> Value {
    let params = LogMessageParams { kind: MessageType::Error, message };
    json!(RequestObject::from_notification::<LogMessageNotification>(params))
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("the connection to the editor broke: {cause}"))
}
