// Saved games in IndexedDB. Each request is one transaction, and succeeds only once that has committed.

const RECORDS = "records";
let database;
let opening;

export const names = async () => ({ value: await transact("readonly", (records) => records.getAllKeys()) });

export async function read(name) {
  const bytes = await transact("readonly", (records) => records.get(name));
  if (!bytes) throw new DOMException("it is no longer there", "NotFoundError");
  return { bytes };
}

export async function write(name, path) {
  const bytes = FS.readFile(path);
  await transact("readwrite", (records) => records.put(bytes, name));
}

export async function remove(name) {
  await transact("readwrite", (records) => records.delete(name));
}

async function transact(mode, act) {
  // With the database open nothing is awaited first, so a closing tab still gets its write out.
  const transaction = (database ?? (await open())).transaction(RECORDS, mode, { durability: "strict" });
  const request = act(transaction.objectStore(RECORDS));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error ?? new Error("the browser gave up"));
  });
}

function open() {
  opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("jagsaw", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(RECORDS);
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      database = request.result;
      database.onclose = () => (database = undefined);
      resolve(database);
    };
  }).finally(() => (opening = undefined));
  return opening;
}
